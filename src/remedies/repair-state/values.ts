import { cursorAt } from "../../diff/diff.ts";
import { isProvenReal, type Finding, type Outcome } from "../../judge/finding.ts";
import { explainAll, isForcedByValues, lacksPaths } from "../../judge/replace-paths.ts";
import { isNoise } from "../../judge/verdict.ts";
import { formatPath, startsWith } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { equal, hasUnknown, isEmpty, isZero, valueAt, type Path, type Value } from "../../plan/value.ts";
import { inDocument, placeNamed, placesAbove, wasUnset, type Site } from "../../rules/site.ts";
import { canMatch } from "../matchable.ts";

/** A planned value that belongs in the state. */
export interface StateEdit {
  readonly path: Path;
  readonly site: Site;
  readonly from: Value;
  readonly to: Value;
  /** The plan shows that the object already has the value. */
  readonly isProven: boolean;
}

const isStateOnly = ({ subject }: Site): boolean => placeNamed(subject, "").facts.has("state-only");

/** Whether a value that is written into the state is still there after the next refresh. */
function lasts(site: Site): boolean {
  const stored = site.subject.stored(site.beforePath);
  if (stored !== undefined && !isZero(stored) && !equal(stored, site.before)) return false;
  return isStateOnly(site) || [site, ...placesAbove(site)].some(({ facts }) => facts.has("create-only"));
}

/** Whether it is the state that is wrong, and not the way in which the configuration writes the value. */
function isStateAtFault(finding: Finding): boolean {
  const { site, rule, verdict } = finding;
  // A generated result that does not fit the new settings would stay as it is, unnoticed.
  if (isStateOnly(site))
    return verdict === "spurious" && (rule === "stored-result" || wasUnset(site) || !canMatch(finding));
  return (wasUnset(site) || site.before === false) && !isEmpty(site.after);
}

function editOf(resource: ResourceChange, finding: Finding): StateEdit | undefined {
  const { site } = finding;
  if (isProvenReal(finding) || inDocument(site) || !lasts(site)) return undefined;
  // A block or a map that one side lacks is written whole.
  const gap = site.path.findIndex((_, index) =>
    [resource.before, resource.after].some((side) => isEmpty(valueAt(side, site.path.slice(0, index + 1)))),
  );
  const path = gap < 0 ? site.path : site.path.slice(0, gap + 1);
  const isWhole = path.length < site.path.length;
  if (!startsWith(site.beforePath, path) || (site.kind !== "value" && !isWhole)) return undefined;
  const cursor = cursorAt(resource, path);
  const [from, to] = [cursor.before ?? null, cursor.after ?? null];
  if (hasUnknown(to)) return undefined;
  const at = { ...site, ...cursor, before: from, after: to };
  const isProven = finding.verdict === "spurious" && finding.confidence === "high";
  return { path, site: at, from, to, isProven };
}

/** The edits of the state that end a replacement, or none if something else would still force it. */
export function editsFor(resource: ResourceChange, outcome: Outcome): StateEdit[] {
  if (!isForcedByValues(resource) || isProvenReal(outcome) || resource.deposed !== undefined) return [];
  const forcing = outcome.findings.filter(({ site, doubtOnly }) => site.forces && doubtOnly !== true);
  // What follows a spurious change ends with that change's own remedy.
  const own = forcing.filter(({ follows, verdict }) => follows.length === 0 || verdict !== "spurious");
  const causes = own.filter((one) => !isNoise(one) || one.site === outcome.site || isStateOnly(one.site));
  if (causes.length === 0 || !causes.every(isStateAtFault)) return [];
  if (
    !lacksPaths(resource) &&
    !explainAll(
      resource,
      forcing.map(({ site }) => site),
    )
  )
    return [];
  const edits = new Map<string, StateEdit>();
  for (const finding of causes) {
    const edit = editOf(resource, finding);
    if (edit === undefined) return [];
    const other = edits.get(formatPath(edit.path)) ?? edit;
    edits.set(formatPath(edit.path), { ...edit, isProven: edit.isProven && other.isProven });
  }
  // An import leaves other empty values behind, which would turn the replacement into an update.
  const leftovers = outcome.findings
    .filter((one) => !one.site.forces && isStateOnly(one.site) && isNoise(one))
    .flatMap((one) => editOf(resource, one) ?? [])
    .filter(({ path, isProven }) => isProven && !edits.has(formatPath(path)));
  return [...edits.values(), ...leftovers];
}
