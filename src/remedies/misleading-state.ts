import type { Finding } from "../judge/finding.ts";
import { child, entries, isZero, textOf, UNKNOWN, valueAt, type Maybe } from "../plan/value.ts";
import { isInState, rightArgument } from "../rules/migration.ts";
import { inDocument, placeNamed, wasUnset, type Site } from "../rules/site.ts";

interface Level {
  readonly name: string;
  readonly prefix: string;
  readonly before: Maybe;
  readonly after: Maybe;
}

/** At each name on a site's path: the attribute's prefix in the catalog, and both sides of the object that has it. */
function levelsOf({ subject, path, beforePath, documents }: Site): Level[] {
  const outside = path.slice(0, documents[0]?.depth);
  return outside.flatMap((name, depth) => {
    if (typeof name !== "string") return [];
    const prefix = outside.slice(0, depth).flatMap((step) => (typeof step === "string" ? `${step}.` : []));
    const before = valueAt(subject.before, beforePath.slice(0, depth));
    return [{ name, prefix: prefix.join(""), before, after: valueAt(subject.after, path.slice(0, depth)) }];
  });
}

const isDropped = (before: Maybe, after: Maybe): boolean => !isZero(before) && (isZero(after) || after === UNKNOWN);

/** Whether the plan drops a deprecated argument here, or sets the argument that takes its place. */
export function leavesDeprecated({ site, rule }: Finding): boolean {
  const { subject } = site;
  const isMove = rule === "attribute-migration" && site.kind !== "order" && (isZero(site.before) || isZero(site.after));
  // Without the provider's schema, the argument that a value leaves may well be deprecated.
  if (isMove && !subject.catalog.hasSchemaOf(subject.type)) return true;
  return levelsOf(site).some(({ name, prefix, before, after }) =>
    entries(before).some(([other, stored]) => {
      if (!isDropped(stored, child(after, other))) return false;
      const { facts } = placeNamed(subject, prefix + String(other));
      const isHeir = isMove || facts.all("successor").some((one) => textOf(one)?.split(".")[0] === name);
      return facts.has("deprecated") && (other === name || (isHeir && isZero(child(before, name))));
    }),
  );
}

/** Whether the state is blank where the object cannot be: at a part of its own id, or at a name that it must have. */
export function isLeftBlank({ site }: Finding): boolean {
  if (!site.forces || inDocument(site) || site.kind !== "value" || !wasUnset(site) || isZero(site.after)) return false;
  const parts = textOf(child(site.subject.before, "id"))?.split(/[/:|,]/) ?? [];
  const isParent = site.path.length === 1 && parts.some((part) => part === site.after);
  return isParent || site.facts.has("identity") || (site.before === "" && isInState(site));
}

/** Whether the stored value holds only for now, as the address of a stopped instance does. */
export const isTransient = ({ site }: Finding): boolean => site.facts.has("transient") && isZero(site.before);

/** To write the stored value would end the difference, and leave the configuration wrong. */
export function isStateMisleading(finding: Finding): boolean {
  return (
    finding.rule === "managed-elsewhere" ||
    rightArgument(finding.site) !== undefined ||
    isTransient(finding) ||
    isLeftBlank(finding) ||
    leavesDeprecated(finding)
  );
}
