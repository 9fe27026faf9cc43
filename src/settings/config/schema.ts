import { RE2JS, RE2JSSyntaxException } from "re2js";
import * as z from "zod/mini";
import { LOSSES } from "../../catalog/losses.ts";
import { RULES } from "../../rules/rules.ts";
import { check } from "./errors.ts";

/** The config file. It is a stored format: keys are only ever added, and none changes its meaning. */

type Schema = z.ZodMiniType;

/** The lists that may be written as their only item, or left blank. */
export const LENIENT_LISTS = z.registry<{ mayBeBlank: boolean }>();

function described<T extends Schema>(description: string, schema: T, more: object = {}): T {
  z.globalRegistry.add(schema, { description, ...more });
  return schema;
}

function listOf<T extends Schema>(item: T, least: 0 | 1): z.ZodMiniType<z.output<T>[]> {
  const list = least === 0 ? z.array(item) : z.array(item).check(z.minLength(1, check("empty")));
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
  return z.strictObject(shape, check("mapping", Object.keys(shape)));
}

/** Requires some, or exactly one, of the keys, both here and in editors. */
function needing<T extends z.ZodMiniType<object>>(count: "anyOf" | "oneOf", keys: readonly string[], schema: T): T {
  const holds = (value: object): boolean => {
    const given = keys.filter((key) => key in value).length;
    return count === "anyOf" ? given > 0 : given === 1;
  };

  const checked = schema.check(z.refine(holds, check(count, keys)));
  z.globalRegistry.add(checked, { [count]: keys.map((key) => ({ required: [key] })) });
  return checked;
}

const type = described("Resource types. * stands for any characters.", listOf(matching(/^[\w*-]+$/, check("type")), 1));
const address = described(
  "Addresses of resources or modules. * stands for any characters, and one without an index covers every instance.",
  listOf(matching(/^[^\s.*]*[.*].*$/, check("address")), 1),
);
const attributes = (description: string): z.ZodMiniType<string[]> =>
  described(description, listOf(matching(/^[^\s,"\w]*\w[^\s,"]*(".*)?$/, check("attribute")), 1));
const rule = (description: string): z.ZodMiniType<string> =>
  described(
    description,
    z.enum(
      RULES.map(({ id }) => id),
      check("rule"),
    ),
  );

const SCALARS = [z.string(), z.number(), z.boolean()] as const;
const value = z.union([...SCALARS, z.array(z.union(SCALARS))], check("value"));

const selector = { type: z.optional(type), address: z.optional(address) };

const stateful = needing(
  "anyOf",
  ["type", "address"],
  entry({
    ...selector,
    noun: z.optional(described("What the comment calls these types.", z.enum([...LOSSES.keys()], check("noun")))),
  }).check(
    z.refine(({ noun, address }) => noun === undefined || address === undefined, {
      path: ["noun"],
      error: check("nounWithAddress"),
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
        z.array(value, check("list")).check(z.minLength(2, check("twoValues"))),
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

const plan = z.optional(
  described("Plan names, or their folders. * stands for any characters.", listOf(matching(/\S/, check("plan")), 1)),
);
const expires = z.optional(described("The last day on which it applies, in UTC.", z.iso.date(check("date"))));

const allowance = needing(
  "anyOf",
  ["plan", "type", "address"],
  entry({
    plan,
    ...selector,
    attributes: attributes("The attributes that may cause the change, with all that is inside them."),
    reason: described("Why it is fine. The comment shows it.", matching(/\S/, check("reason"))),
    expires,
  }),
);

const ACTIONS = ["create", "update", "replace", "delete", "forget", "move", "import"] as const;

const requirement = needing(
  "anyOf",
  ["plan", "type", "address", "attributes", "actions", "more-than"],
  entry({
    plan,
    ...selector,
    attributes: z.optional(attributes("The attributes that change, with all that is inside them.")),
    actions: z.optional(
      described("What the plan does. By default, anything.", listOf(z.enum(ACTIONS, check("action")), 1)),
    ),
    "more-than": z.optional(
      described(
        "It applies only if more changes than this match.",
        z.int(check("count")).check(z.nonnegative(check("count"))),
      ),
    ),
    reason: described("Why it needs an approval. The comment shows it.", matching(/\S/, check("whyRequired"))),
    expires,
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

const hidden = needing(
  "anyOf",
  ["attributes", "patterns"],
  entry({
    type: z.optional(type),
    attributes: z.optional(attributes("The attributes, with all that is inside them.")),
    patterns: z.optional(
      described(
        "Regular expressions in RE2's syntax. They apply to every text.",
        listOf(z.string(check("pattern")).check(z.refine(isPattern, check("pattern"))), 1),
      ),
    ),
  }).check(
    z.refine((one) => one.type === undefined || one.attributes !== undefined, {
      path: ["type"],
      error: check("typeWithPatterns"),
    }),
  ),
);

const approvals = entry({
  approvers: z.optional(
    described(
      "The logins and teams (org/team) that may approve. They need write access too. By default, all who have it.",
      listOf(matching(/^@?\w[\w.-]*(\/\w[\w.-]*)*$/, check("approver")), 1),
    ),
  ),
  "self-approval": z.optional(
    described("Whether a pull request's author may approve it. By default, true.", z.boolean(check("boolean"))),
  ),
});

const section = <T extends Schema>(description: string, item: T): z.ZodMiniOptional<z.ZodMiniType<z.output<T>[]>> =>
  z.optional(described(description, listOf(item, 0)));

export const fileSchema = described(
  "Tells plansift what a team knows about its own resources.",
  entry({
    version: described("The version of this file's format.", z.union([z.literal(1), z.literal("1")], check("version"))),
    stateful: section("Resources whose destruction loses data.", stateful),
    stateless: section(
      "Resources whose destruction loses nothing.",
      needing("anyOf", ["type", "address"], entry(selector)),
    ),
    equivalent: section("Differences that mean nothing.", equivalence),
    distrust: section("Rules that misjudge an attribute.", distrust),
    allow: section("Recurring changes that neither block nor start a comment.", allowance),
    "require-approval": section("Changes that block until they are approved.", requirement),
    hide: section("Attributes and patterns whose values are never printed.", hidden),
    approvals: z.optional(described("Who may approve a blocked change.", approvals)),
  }),
  { title: "plansift config file" },
);

export type ConfigFile = z.output<typeof fileSchema>;
export type ApprovalPolicy = z.output<typeof approvals>;
export type Requirement = z.output<typeof requirement>;
export type Allowance = z.output<typeof allowance>;
