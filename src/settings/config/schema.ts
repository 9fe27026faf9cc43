import { RE2JS, RE2JSSyntaxException } from "re2js";
import * as z from "zod/mini";
import { LOSSES } from "../../catalog/losses.ts";
import { RULES } from "../../rules/rules.ts";

/**
 * The config file. It is a stored format: keys are only ever added, and none changes its meaning.
 * Each message continues a sentence that starts with the key's name.
 */

type Schema = z.ZodMiniType;

/** The lists that may be written as their only item, or left blank. */
export const LENIENT_LISTS = z.registry<{ mayBeBlank: boolean }>();

function described<T extends Schema>(description: string, schema: T, more: object = {}): T {
  z.globalRegistry.add(schema, { description, ...more });
  return schema;
}

function listOf<T extends Schema>(item: T, least: 0 | 1): z.ZodMiniType<z.output<T>[]> {
  const list = least === 0 ? z.array(item) : z.array(item).check(z.minLength(1, "is empty. Give it a value"));
  LENIENT_LISTS.add(list, { mayBeBlank: least === 0 });
  const asList = (value: unknown): unknown => (value === undefined || Array.isArray(value) ? value : [value]);
  return z.pipe(
    z.transform((value) => (value === null ? [] : asList(value))),
    list,
  );
}

const matching = (pattern: RegExp, message: string): z.ZodMiniString<string> =>
  z.string(message).check(z.regex(pattern, message));

/** Unknown keys are refused with the keys that are known, from which the message picks the likely one. */
function entry<S extends z.core.$ZodLooseShape>(shape: S): z.ZodMiniObject<S, z.core.$strict> {
  const keys = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: ({ code }) => (code === "unrecognized_keys" ? keys : `must be a mapping with keys from: ${keys}`),
  });
}

/** Requires some, or exactly one, of the keys, both here and in editors. */
function needing<T extends z.ZodMiniType<object>>(count: "anyOf" | "oneOf", keys: readonly string[], schema: T): T {
  const holds = (value: object): boolean => {
    const given = keys.filter((key) => key in value).length;
    return count === "anyOf" ? given > 0 : given === 1;
  };
  const message = `needs ${count === "anyOf" ? "at least" : "exactly"} one of these keys: ${keys.join(", ")}`;
  const checked = schema.check(z.refine(holds, message));
  z.globalRegistry.add(checked, { [count]: keys.map((key) => ({ required: [key] })) });
  return checked;
}

const type = described(
  "Resource types. * stands for any characters.",
  listOf(matching(/^[\w*-]+$/, "must be a resource type, such as aws_instance. An address goes under `address`"), 1),
);
const address = described(
  "Addresses of resources or modules. * stands for any characters, and one without an index covers every instance.",
  listOf(matching(/^[^\s.*]*[.*].*$/, "must be an address, such as aws_instance.web. A type goes under `type`"), 1),
);
const attributes = (description: string): z.ZodMiniType<string[]> =>
  described(
    description,
    listOf(matching(/^[^\s,"\w]*\w[^\s,"]*(".*)?$/, "must name an attribute, such as ami, or be a list of them"), 1),
  );
const rule = (description: string): z.ZodMiniType<string> =>
  described(
    description,
    z.enum(
      RULES.map(({ id }) => id),
      "must be the id of a rule",
    ),
  );

const SCALARS = [z.string(), z.number(), z.boolean()] as const;
const value = z.union([...SCALARS, z.array(z.union(SCALARS))], "must be text, a number, a boolean or a list of those");

const selector = { type: z.optional(type), address: z.optional(address) };

const stateful = needing(
  "anyOf",
  ["type", "address"],
  entry({
    ...selector,
    noun: z.optional(
      described(
        "What the comment calls these types.",
        z.enum([...LOSSES.keys()], "must be a noun that plansift knows"),
      ),
    ),
  }).check(
    z.refine(({ noun, address }) => noun === undefined || address === undefined, {
      path: ["noun"],
      error: "describes a whole type. Remove it, or the `address`",
    }),
  ),
);

const equivalence = needing(
  "oneOf",
  ["rule", "values", "default"],
  entry({
    type,
    attributes: attributes("The attributes, such as settings.tier."),
    rule: z.optional(rule("A rule that holds for them.")),
    values: z.optional(
      described(
        "Values that all mean the same.",
        z.array(value, "must be a list, such as [a, b]").check(z.minLength(2, "needs at least two values")),
      ),
    ),
    default: z.optional(described("What they are when nobody sets them.", value)),
  }),
);

const distrust = entry({
  type,
  attributes: z.optional(attributes("The attributes, with all that is inside them. By default, every one.")),
  rule: rule("The rule whose findings become real, with low confidence."),
});

const allowance = needing(
  "anyOf",
  ["plan", "type", "address"],
  entry({
    plan: z.optional(
      described(
        "Plan names, or their folders. * stands for any characters.",
        listOf(matching(/\S/, "must be a plan's name. Quote one that is a number"), 1),
      ),
    ),
    ...selector,
    attributes: attributes("The attributes that may cause the change, with all that is inside them."),
    reason: described("Why it is fine. The comment shows it.", matching(/\S/, "must say in words why this is fine")),
    expires: z.optional(
      described("The last day on which it applies, in UTC.", z.iso.date("must be a date, written as YYYY-MM-DD")),
    ),
  }),
);

function isPattern(text: string): boolean {
  try {
    return !RE2JS.compile(text).matcher("").find();
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) return false;
    throw error;
  }
}

const NO_PATTERN = "must be a regular expression in RE2's syntax that does not match empty text";

const hidden = needing(
  "anyOf",
  ["attributes", "patterns"],
  entry({
    type: z.optional(type),
    attributes: z.optional(attributes("The attributes, with all that is inside them.")),
    patterns: z.optional(
      described(
        "Regular expressions in RE2's syntax. They apply to every text.",
        listOf(z.string(NO_PATTERN).check(z.refine(isPattern, NO_PATTERN)), 1),
      ),
    ),
  }).check(
    z.refine((one) => one.type === undefined || one.attributes !== undefined, {
      path: ["type"],
      error: "narrows only `attributes`, since patterns apply everywhere. Remove it",
    }),
  ),
);

const approvals = entry({
  approvers: z.optional(
    described(
      "The logins and teams (org/team) that may approve. They need write access too. By default, all who have it.",
      listOf(matching(/^@?\w[\w-]*(\/\w[\w.-]*)?$/, "must be a login, or a team written as org/team"), 1),
    ),
  ),
  "self-approval": z.optional(
    described("Whether a pull request's author may approve it. By default, true.", z.boolean("must be true or false")),
  ),
});

const section = <T extends Schema>(description: string, item: T): z.ZodMiniOptional<z.ZodMiniType<z.output<T>[]>> =>
  z.optional(described(description, listOf(item, 0)));

export const fileSchema = described(
  "Tells plansift what a team knows about its own resources.",
  entry({
    version: described(
      "The version of this file's format.",
      z.union([z.literal(1), z.literal("1")], "must be 1. A later version needs a later release of plansift"),
    ),
    stateful: section("Resources whose destruction loses data.", stateful),
    stateless: section(
      "Resources whose destruction loses nothing.",
      needing("anyOf", ["type", "address"], entry(selector)),
    ),
    equivalent: section("Differences that mean nothing.", equivalence),
    distrust: section("Rules that misjudge an attribute.", distrust),
    allow: section("Recurring changes that neither block nor start a comment.", allowance),
    hide: section("Attributes and patterns whose values are never printed.", hidden),
    approvals: z.optional(described("Who may approve a blocked change.", approvals)),
  }),
  { title: "plansift config file" },
);

export type ConfigFile = z.output<typeof fileSchema>;
export type ApprovalPolicy = z.output<typeof approvals>;
export type Allowance = z.output<typeof allowance>;
