import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { inModule, instanceKey } from "./address.ts";
import type { ParsedJson } from "./json.ts";
import { MAKE_A_PLAN } from "./not-a-plan.ts";
import { formatPath } from "./path.ts";
import { hasMark, type Action, type OutputChange, type ResourceChange, type Sides } from "./plan.ts";
import { child, children, entries, isList, isObject, stringAt, UNKNOWN, type Maybe, type Value } from "./value.ts";

type ToValue = ParsedJson["toValue"];

const anything = z.optional(z.unknown());
const changeSchema = z.object({
  actions: z.array(z.string()),
  before: anything,
  after: anything,
  after_unknown: anything,
  before_sensitive: anything,
  after_sensitive: anything,
  replace_paths: z.nullish(z.array(z.array(z.union([z.string(), z.number()])))),
  importing: anything,
});
const resourceSchema = z.object({
  address: z.string(),
  previous_address: z.nullish(z.string()),
  deposed: z.nullish(z.string()),
  mode: z.optional(z.string()),
  type: z.string(),
  provider_name: anything,
  action_reason: z.nullish(z.string()),
  change: changeSchema,
});
type RawResource = z.infer<typeof resourceSchema>;

const ACTIONS = new Map<string, Action>([
  ...(["no-op", "create", "read", "update", "delete", "forget"] as const).map((action) => [action, action] as const),
  ...["delete,create", "create,delete", "create,forget", "forget,create"].map((both) => [both, "replace"] as const),
]);

export function validate<T>(schema: z.ZodMiniType<T>, raw: unknown, where: string): T {
  const result = schema.safeParse(raw);
  if (result.success) return result.data;
  const path = formatPath((result.error.issues[0]?.path ?? []).filter((step) => typeof step !== "symbol"));
  const field = [where, path].filter((part) => part !== "").join(".");
  throw new InputError(`It is a damaged plan: \`${field}\` is missing or has the wrong type. ${MAKE_A_PLAN}`);
}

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

function readSides(change: z.infer<typeof changeSchema>, toValue: ToValue): Sides {
  return {
    before: toValue(change.before),
    after: withUnknowns(toValue(change.after), toValue(change.after_unknown)),
    beforeSensitive: toValue(change.before_sensitive),
    afterSensitive: toValue(change.after_sensitive),
  };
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
    this.managed = isManaged(raw);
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

const isManaged = (raw: RawResource): boolean => raw.mode !== "data" && raw.mode !== "ephemeral";

function isPlainNoOp(raw: unknown): raw is RawResource {
  if (!isObject(raw) || typeof raw.address !== "string" || typeof raw.type !== "string") return false;
  const { change } = raw;
  if (!isObject(change) || change.importing !== undefined || raw.previous_address !== undefined) return false;
  return isList(change.actions) && change.actions.length === 1 && change.actions[0] === "no-op";
}

/** Terraform 0.15.4 to 1.0.0 give the parts of a drifted resource's address, but not the whole. */
function withAddress(entry: unknown): unknown {
  if (!isObject(entry) || entry.address !== undefined) return entry;
  const { type, name, mode } = entry;
  if (typeof type !== "string" || typeof name !== "string") return entry;
  const resource = `${mode === "data" ? "data." : ""}${type}.${name}${instanceKey(entry.index)}`;
  return { ...entry, address: inModule(stringAt(entry, "module_address") ?? "", resource) };
}

export function readResourceChanges(list: readonly unknown[], where: string, toValue: ToValue): ResourceChange[] {
  return list.map((entry, index) => {
    if (isPlainNoOp(entry)) return new NoOp(entry, toValue);
    const raw = validate(resourceSchema, withAddress(entry), `${where}[${index}]`);
    const action = ACTIONS.get(raw.change.actions.join()) ?? "unknown";
    return {
      address: raw.address,
      deposed: raw.deposed ?? undefined,
      previousAddress: raw.previous_address === raw.address ? undefined : (raw.previous_address ?? undefined),
      managed: isManaged(raw),
      type: raw.type,
      provider: typeof raw.provider_name === "string" ? raw.provider_name : undefined,
      action,
      reason: raw.action_reason ?? undefined,
      importing: Boolean(raw.change.importing),
      forgetsOld: action === "replace" && raw.change.actions.includes("forget"),
      replacePaths: raw.change.replace_paths ?? [],
      ...readSides(raw.change, toValue),
    };
  });
}

export function readOutputChange(name: string, entry: unknown, toValue: ToValue): OutputChange {
  // Early builds of 0.12 wrap the change in one more object.
  const raw = validate(changeSchema, isObject(entry) ? (entry.change ?? entry) : entry, "output_changes");
  return { name, action: ACTIONS.get(raw.actions.join()) ?? "unknown", ...readSides(raw, toValue) };
}
