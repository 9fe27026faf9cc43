import type { Catalog, Facts } from "../../catalog/catalog.ts";
import { cached, groupBy } from "../../common/collections.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, isNull, isZero, textOf, UNKNOWN, type Maybe, type Path, type Value } from "../../plan/value.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { LOSS } from "../../messages/risk.ts";
import { GUARDS, type Guard } from "./guards.ts";
import { storedSettings, type Setting } from "./settings.ts";

/** A guard, and the value at which it is on. `*` is any value but an empty one. */
interface Switch {
  readonly name: string;
  readonly guard: Guard;
  readonly value: Value;
}

const switches = new WeakMap<Facts, Switch[]>();

/** For each value, the most specific fact decides. */
export function switchesOf({ facts }: Setting): Switch[] {
  return cached(switches, facts, () => {
    const all = facts.all("safeguard").flatMap((fact): Switch[] => {
      const name = textOf(child(fact, 0)) ?? "";
      const guard = GUARDS.get(name);
      return guard ? [{ name, guard, value: child(fact, 1) ?? true }] : [];
    });
    return all.filter((one, index) => all.findIndex((other) => other.value === one.value) === index);
  });
}

export function isOn({ value }: Switch, actual: Maybe): boolean {
  return value === "*" ? !isZero(actual) : textOf(actual ?? false)?.toLowerCase() === textOf(value)?.toLowerCase();
}

/** What stands between a destroy and the data. A destroy goes by the old values, whatever the new ones say. */
export function safeguardNotes(catalog: Catalog, resource: ResourceChange): Message[] {
  const states = storedSettings(catalog, resource).flatMap((setting) =>
    switchesOf(setting)
      // Providers disagree on what an unset flag means.
      .filter((one) => !isNull(setting.before) || one.value === "*")
      .map((one) => ({ name: one.name, guard: one.guard, value: one.value, setting, on: isOn(one, setting.before) })),
  );
  const isAbandoned = states.some(({ name, on }) => name === "abandon" && on);
  const order = [...GUARDS.keys()];
  const shown = states
    .filter(({ name, on }) => !isAbandoned || (on && (name === "abandon" || name === "lock")))
    .sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return [...groupBy(shown, ({ name, guard }) => guard.group ?? name).values()].flatMap((group) => {
    const state = group.find(({ on }) => on) ?? group[0];
    const sentence = state?.on ? state.guard.on : state?.guard.off;
    if (state === undefined || sentence === undefined) return [];
    const { setting, on } = state;
    const { path, before, after } = setting;
    const flips = resource.action === "replace" && !isNull(after) && after !== UNKNOWN && isOn(state, after) !== on;
    return sentences(sentence({ path, value: before }), flips && LOSS.tooLate);
  });
}

/** Where the old object has a safeguard that is on. */
export function safeguardsInForce(catalog: Catalog, resource: ResourceChange): Path[] {
  return storedSettings(catalog, resource)
    .filter((setting) => !isNull(setting.before) && switchesOf(setting).some((one) => isOn(one, setting.before)))
    .map(({ path }) => path);
}
