import type { Evaluation } from "../../configuration/evaluate.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { entries, hasUnknown, isList, UNKNOWN, valueAt, type Path, type Value } from "../../plan/value.ts";
import type { Lookup } from "../lookup.ts";
import { replayed } from "../replay/replay.ts";

export interface Configured {
  readonly resource: ResourceChange;
  /** The same, with each unknown value that the source gives from the stored values of what it reads. */
  readonly filled: ResourceChange;
  /** No value that the configuration sets is still unknown. */
  readonly isWhole: boolean;
}

export function configured(lookup: Lookup, evaluation: Evaluation | undefined, resource: ResourceChange): Configured {
  let isWhole = true;
  const fill = (value: Value, path: Path): Value => {
    if (!hasUnknown(value)) return value;
    if (value !== UNKNOWN) {
      const members = entries(value).map(([key, one]) => [key, fill(one, [...path, key])] as const);
      return isList(value) ? members.map(([, one]) => one) : Object.fromEntries(members);
    }
    const { state } = lookup.setting(resource, path);
    if (state === "unset") return value;
    const argument = replayed(evaluation?.argument(resource.address, String(path[0])));
    const found = valueAt(argument?.value, path.slice(1)) ?? undefined;
    if (argument === undefined || (found === undefined ? state === "set" : hasUnknown(found))) isWhole = false;
    return found ?? value;
  };
  const filled = { ...resource, after: fill(resource.after, []) };
  return { resource, filled, isWhole };
}
