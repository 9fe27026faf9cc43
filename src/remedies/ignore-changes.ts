import { unique } from "../common/collections.ts";
import { blocksNamed, elementsOf, endOf, rangeOfMember, traversalOf, type Block, type Expr } from "../hcl/hcl.ts";
import { hclBlock, hclPath } from "../hcl/print.ts";
import { isProvenReal, type Finding } from "../judge/finding.ts";
import { isIgnored } from "../judge/location.ts";
import { isNamedBy } from "../judge/replace-paths.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isObject, textOf, valueAt, type Path } from "../plan/value.ts";
import { sentences } from "../messages/message.ts";
import { DOUBT, REMEDY } from "../messages/remedies.ts";
import { isLegacy, placeOf, type Site } from "../rules/site.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { adviceFor, attributesOf, type FixCandidate, type CandidateBlock } from "./causes.ts";
import { isDownloaded } from "./edit-config/definition.ts";
import { canMatch, isRecompressed } from "./matchable.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";

/** With more paths than this, their attributes are ignored whole. */
const MAX_PATHS = 10;

/**
 * Terraform puts the stored value into the configuration, where a provider takes null for "not set" and fills it in.
 * Only for the legacy SDK does Terraform then put the stored value back.
 */
function isIgnorable(block: Block | undefined, finding: Finding): boolean {
  const { site, rule } = finding;
  if (isIgnored(block, site.path)) return false;
  const isLeftNull = site.kind === "unknown" && site.before === null && site.forces && site.facts.has("computed");
  if (isLeftNull && isLegacy(site)) return true;
  if (rule === "unknown-unset-computed") return false;
  if (site.kind === "unknown" && site.subject.setting(site.path) !== "set") return false;
  return site.kind === "order" || canMatch(finding) || (isLegacy(site) && !site.facts.has("always-present"));
}

/** The narrowest path that is sure to be valid. A set takes no index, and a replace path never enters one. */
function pathToIgnore(secrets: Secrets, resource: ResourceChange, site: Site): Path {
  const outside = site.path.slice(0, site.documents[0]?.depth);
  let length = 1;
  while (typeof outside[length] === "number" && typeof outside[length + 1] === "string") {
    const isList =
      outside[length] === site.beforePath[length] &&
      isNamedBy(resource, outside.slice(0, length + 2)) &&
      !placeOf(site.subject, { path: outside.slice(0, length), documents: [] }).facts.has("set");
    if (!isList) break;
    length += 2;
  }
  const [path, key] = [outside.slice(0, length), outside[length]];
  const isKey =
    typeof key === "string" &&
    isLegacy(site) &&
    [resource.before, resource.after].every((side) => isObject(valueAt(side, path))) &&
    secrets.depth(resource, site) === undefined &&
    !secrets.inText(key);
  return isKey ? [...path, key] : path;
}

/** An entry that the source already has. Before 0.12 they were quoted. */
function entryOf(expression: Expr): string | undefined {
  if (expression.kind === "literal") return textOf(expression.value);
  const traversal = traversalOf(expression);
  const steps = traversal?.keys.map((key) => {
    if (key.kind !== "literal") return undefined;
    if (typeof key.value === "number") return `[${key.value}]`;
    return key.dotted ? `.${textOf(key.value) ?? ""}` : hclPath(["_", textOf(key.value) ?? ""]).slice(1);
  });
  return traversal && steps?.every((step) => step !== undefined) ? traversal.name + steps.join("") : undefined;
}

function pathsIn(secrets: Secrets, all: readonly FixCandidate[]): Map<string, Path> {
  const paths = all.flatMap(({ resource, causes }) => causes.map(({ site }) => pathToIgnore(secrets, resource, site)));
  const narrow = new Map(paths.map((path) => [hclPath(path), path]));
  if (narrow.size > MAX_PATHS) return new Map(paths.map((path) => [String(path[0]), path.slice(0, 1)]));
  const isCovered = (path: Path): boolean => path.some((_, length) => narrow.has(hclPath(path.slice(0, length))));
  return new Map([...narrow].filter(([, path]) => !isCovered(path)));
}

function remedyFor(block: Block | undefined, candidates: CandidateBlock, secrets: Secrets): Remedy | undefined {
  const all = candidates.all.filter(({ causes }) => causes.every((one) => isIgnorable(block, one)));
  if (all.length === 0 || isDownloaded(block)) return undefined;
  const lifecycle = block && blocksNamed(block, "lifecycle")[0];
  const list = lifecycle?.attributes.get("ignore_changes");
  const written = elementsOf(list).map(entryOf);
  const kept = written.filter((entry): entry is string => entry !== undefined && !secrets.inText(entry));
  const paths = pathsIn(secrets, all);
  const isCovered = ({ site }: Finding): boolean =>
    site.path.some((_, index) => paths.has(hclPath(site.path.slice(0, index + 1))));
  const hidden = attributesOf(all.flatMap(({ outcome }) => outcome.findings.filter(isProvenReal).filter(isCovered)));
  const hasMore = lifecycle !== undefined && lifecycle.attributes.size + lifecycle.blocks.length > Number(!!list);
  const summary = sentences(
    adviceFor(all.flatMap(({ causes }) => causes)).ignore({ block: candidates.address, names: [...paths.keys()] }),
    hidden.length > 0 ? REMEDY.ignoreHidesEdit({ names: hidden }) : REMEDY.ignoreHides,
    (block === undefined || kept.length < written.length) && REMEDY.keepLifecycle,
    all.some(({ causes }) => causes.some(isRecompressed)) && REMEDY.recompressed,
  );
  const text = `ignore_changes = [${unique([...kept, ...paths.keys()]).join(", ")}]`;
  const range = lifecycle && kept.length === written.length ? rangeOfMember(lifecycle, "ignore_changes") : undefined;
  const edit = lifecycle
    ? { range, text, within: [{ name: "lifecycle", hasMore }] }
    : { range: block && endOf(block), text: hclBlock("lifecycle", [text]) };
  const fixes = all.map(({ resource }) => resource);
  return {
    kind: "ignore-changes",
    fixes,
    doubt: DOUBT.hidesChanges,
    summary,
    edits: [edit],
    span: list ?? lifecycle ?? block,
  };
}

/** Have Terraform ignore the attribute, where that stops the change. */
export const ignoreChanges: FindRemedies = ({ lookup }, candidates, secrets) =>
  candidates.flatMap((one) => remedyFor(lookup.block(one.first.resource.address), one, secrets) ?? []);
