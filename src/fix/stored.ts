import { inModule } from "../plan/address.ts";
import type { Plan } from "../plan/plan.ts";
import { child, children, entries, equal, isEmpty, isObject, stringAt, type Maybe } from "../plan/value.ts";
import { storedAddress, type StoredInstance } from "../remedies/repair-state/command.ts";

/** The attributes of each current instance of a state, by its address with the key as JSON. */
export function instancesIn(state: Maybe): Map<string, Maybe> {
  const managed = children(child(state, "resources")).filter((resource) => child(resource, "mode") === "managed");
  return new Map(
    managed.flatMap((resource) => {
      const block = inModule(
        stringAt(resource, "module") ?? "",
        ["type", "name"].map((name) => stringAt(resource, name)).join("."),
      );
      const current = children(child(resource, "instances")).filter((one) => child(one, "deposed") === undefined);
      return current.map((one) => {
        const key = child(one, "index_key");
        return [block + (key === undefined ? "" : JSON.stringify([key])), child(one, "attributes")] as const;
      });
    }),
  );
}

/** The state stores an attribute that may have any type together with that type. */
const hasType = (value: Maybe): boolean =>
  entries(value).length === 2 && child(value, "type") !== undefined && child(value, "value") !== undefined;

/**
 * A plan shows the state as the provider upgraded it, which may fill, drop or retype an attribute and reorder a set.
 * So only a value that both sides hold can tell them apart.
 */
function agrees(stored: Maybe, seen: Maybe): boolean {
  if (hasType(stored) && !hasType(seen)) return agrees(child(stored, "value"), seen);
  if (isEmpty(stored ?? null) || isEmpty(seen ?? null)) return true;
  if (isObject(stored) && isObject(seen))
    return entries(stored).every(([name, value]) => agrees(value, child(seen, name)));
  if (Array.isArray(stored) && Array.isArray(seen)) {
    const others = children(seen);
    const isAmong = (one: Maybe, at: number): boolean =>
      agrees(one, others[at]) || others.some((other) => agrees(one, other));
    return stored.length === seen.length && children(stored).every(isAmong);
  }
  return typeof stored !== typeof seen || Array.isArray(stored) !== Array.isArray(seen) || equal(stored, seen);
}

/** The address of the first instance that the state does not hold as the plan saw it before its refresh. */
export function firstDifference(
  plan: Plan,
  stored: ReadonlyMap<string, Maybe>,
  repairs: readonly StoredInstance[],
): string | undefined {
  const edited = new Map(repairs.map(({ address, edits }) => [address, edits.map(({ path }) => path[0])]));
  const seen = [...plan.resources, ...plan.drift].filter(
    (one) => one.managed && one.before !== null && one.deposed === undefined && !one.importing,
  );
  // An entry of the drift comes later, so it takes the place of the refreshed values.
  const before = new Map(seen.map((one) => [one.address, one.before]));
  const addresses = new Map(seen.toReversed().map((one) => [one.address, storedAddress(one)]));
  return [...addresses].find(([planned, address]) => {
    const isSame = entries(stored.get(address)).every(
      ([name, value]) =>
        edited.get(address)?.includes(name) === true || agrees(value, child(before.get(planned), name)),
    );
    return !stored.has(address) || !isSame;
  })?.[1];
}
