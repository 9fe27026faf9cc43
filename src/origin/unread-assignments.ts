import type { Assigned, Side } from "../configuration/assignments.ts";
import { identityOf, isMapping, isSequence, type HclValue } from "../hcl/values/value.ts";

/** The var-files of one side, besides those that Terraform reads by itself. */
interface Named {
  readonly side: Side;
  readonly files: readonly string[];
}

/**
 * Where the head still has the value that the base gives a variable, although no variable gets it now. Terraform only
 * warns of that, and takes the default. It happens when a variable, its assignment or its file is renamed alone.
 */
export function unreadAssignment(
  name: string,
  head: Named,
  base: Named,
  added: readonly string[],
): Assigned | undefined {
  const [own, old] = [head.side.assigned(head.files), base.side.assigned(base.files)];
  const stored = old.get(name);
  if (stored === undefined || (own.has(name) && head.side.declares(name))) return undefined;
  const isMeant = (other: string): boolean => other === name || (!old.has(other) && !head.side.declares(other));
  const isFileGone = stored.path !== undefined && head.side.assignedIn(stored.path).size === 0;
  const elsewhere = isFileGone ? added.flatMap((path) => [...head.side.assignedIn(path)]) : [];
  const found = [...own, ...elsewhere].find(
    ([other, { value }]) => isMeant(other) && identityOf(value) === identityOf(stored.value),
  );
  return found?.[1];
}

/** The attributes of a value that its variable's type lacks. Terraform drops them without a word. */
export function droppedFrom(given: HclValue, converted: HclValue | undefined): string[] {
  if (converted === undefined) return [];
  // A set may have another order, but all its elements have one type.
  if (isSequence(given) && isSequence(converted))
    return given.elements.flatMap((one, at) => droppedFrom(one, converted.elements[at]));
  if (!isMapping(given) || !isMapping(converted)) return [];
  return [...given.attributes].flatMap(([name, one]) =>
    converted.attributes.has(name) ? droppedFrom(one, converted.attributes.get(name)) : name,
  );
}
