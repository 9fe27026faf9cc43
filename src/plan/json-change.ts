import { inModule, instanceKey } from "./address.ts";
import { Fields, isPaths, isString, isStrings } from "./json-fields.ts";
import type { ParsedJson } from "./json.ts";
import { hasMark, type Action, type OutputChange, type ResourceChange, type Sides } from "./plan.ts";
import {
  child,
  children,
  entries,
  isList,
  isObject,
  stringAt,
  UNKNOWN,
  type Maybe,
  type Value,
  type ValueObject,
} from "./value.ts";

type ToValue = ParsedJson["toValue"];

const ACTIONS = new Map<string, Action>([
  ...(["no-op", "create", "read", "update", "delete", "forget"] as const).map((action) => [action, action] as const),
  ...["delete,create", "create,delete", "create,forget", "forget,create"].map((both) => [both, "replace"] as const),
]);

function withUnknowns(value: Maybe, mask: Maybe): Value {
  if (mask === true) return UNKNOWN;
  if (!hasMark(mask)) return value ?? null;
  if (isObject(mask)) {
    if (value && !isObject(value)) return UNKNOWN;
    const members = entries(value);
    for (const [name, inner] of entries(mask))
      if (hasMark(inner)) members.push([name, withUnknowns(child(value, name), inner)]);
    return Object.fromEntries(members);
  }
  if (!isList(value) && value) return UNKNOWN;
  const list = isList(value) ? [...value] : [];
  for (const [index, inner] of children(mask).entries())
    if (hasMark(inner)) list[index] = withUnknowns(list[index], inner);
  return Array.from(list, (element: Maybe) => element ?? null);
}

function readSides(change: ValueObject, toValue: ToValue): Sides {
  return {
    before: toValue(change.before),
    after: withUnknowns(toValue(change.after), toValue(change.after_unknown)),
    beforeSensitive: toValue(change.before_sensitive),
    afterSensitive: toValue(change.after_sensitive),
  };
}

interface RawResource extends ValueObject {
  readonly address: string;
  readonly type: string;
  readonly change: ValueObject;
}

/** Most entries of a large plan are no-ops, whose values are wanted late or never. */
class NoOp implements ResourceChange {
  readonly action = "no-op";
  readonly replacePaths = [];
  readonly address: string;
  readonly type: string;
  readonly managed: boolean;
  #value: Maybe;

  constructor(
    private readonly raw: RawResource,
    private readonly toValue: ToValue,
  ) {
    this.address = raw.address;
    this.type = raw.type;
    this.managed = isManaged(raw.mode);
  }

  get before(): Value {
    return (this.#value ??= this.glance());
  }
  glance(): Value {
    return this.#value ?? this.toValue(this.raw.change.before ?? this.raw.change.after);
  }
  get after(): Value {
    return this.before;
  }
  get beforeSensitive(): Value {
    return this.toValue(this.raw.change.before_sensitive);
  }
  get afterSensitive(): Value {
    return this.toValue(this.raw.change.after_sensitive);
  }
}

const isManaged = (mode: Maybe): boolean => mode !== "data" && mode !== "ephemeral";

function isPlainNoOp(raw: unknown): raw is RawResource {
  if (!isObject(raw) || typeof raw.address !== "string" || typeof raw.type !== "string") return false;
  const { change } = raw;
  if (!isObject(change) || change.importing !== undefined || raw.previous_address !== undefined) return false;
  return isList(change.actions) && change.actions.length === 1 && change.actions[0] === "no-op";
}

/** Terraform 0.15.4 to 1.0.0 give the parts of a drifted resource's address, but not the whole. */
function withAddress(entry: Value): Value {
  if (!isObject(entry) || entry.address !== undefined) return entry;
  const { type, name, mode } = entry;
  if (typeof type !== "string" || typeof name !== "string") return entry;
  const resource = `${mode === "data" ? "data." : ""}${type}.${name}${instanceKey(entry.index)}`;
  return { ...entry, address: inModule(stringAt(entry, "module_address") ?? "", resource) };
}

function readResourceChange(resource: Fields, toValue: ToValue): ResourceChange {
  const address = resource.required("address", isString);
  const previousAddress = resource.nullish("previous_address", isString);
  const type = resource.required("type", isString);
  const change = resource.object("change");
  const actions = change.required("actions", isStrings);
  const action = ACTIONS.get(actions.join()) ?? "unknown";
  return {
    address,
    deposed: resource.nullish("deposed", isString),
    previousAddress: previousAddress === address ? undefined : previousAddress,
    managed: isManaged(resource.optional("mode", isString)),
    type,
    provider: stringAt(resource.raw, "provider_name"),
    action,
    reason: resource.nullish("action_reason", isString),
    importing: Boolean(change.raw.importing),
    forgetsOld: action === "replace" && actions.includes("forget"),
    replacePaths: change.nullish("replace_paths", isPaths) ?? [],
    ...readSides(change.raw, toValue),
  };
}

/** `name` is that of one of the plan's lists of changes. */
export function readResourceChanges(plan: Fields, name: string, toValue: ToValue): ResourceChange[] {
  return (plan.nullish(name, isList) ?? []).map((entry, index) =>
    isPlainNoOp(entry)
      ? new NoOp(entry, toValue)
      : readResourceChange(new Fields(withAddress(entry), `${name}[${index}]`), toValue),
  );
}

export function readOutputChange(name: string, entry: Value, toValue: ToValue): OutputChange {
  // Early builds of 0.12 wrap the change in one more object.
  const change = new Fields(child(entry, "change") ?? entry, "output_changes");
  const action = ACTIONS.get(change.required("actions", isStrings).join()) ?? "unknown";
  return { name, action, ...readSides(change.raw, toValue) };
}
