import * as z from "zod/mini";

/**
 * The Report: plain, already redacted data, and the `--format json` output.
 * Fields are only ever added. Fields marked "prose" are sentences in the format of prose.ts.
 */

const verdict = z.enum(["real", "spurious"]);
const confidence = z.enum(["high", "low"]);
const count = z.int().check(z.nonnegative());

/** The id of each message that the prose beside it is made of. An older report has none. */
const ids = z.optional(z.array(z.string()));

const originKind = z.enum(["edit", "module-upgrade", "drift", "provider-upgrade", "lookup", "pending", "unknown"]);

const difference = z.object({
  /** As in HCL. Empty for the whole value of an output. */
  path: z.string(),
  /** The path for a reader, with each block by what identifies it: `ingress[tcp 5432].cidr_blocks`. */
  label: z.optional(z.string()),
  /** Prose: the effect and the resources of the policy statement that it lies in. */
  context: z.optional(z.string()),
  /** An element or a key that only one side has. */
  kind: z.optional(z.enum(["added", "removed"])),
  /** Where `before` and `after` cannot hold it all: a diff, each line of which starts with `+`, `-` or a space. */
  lines: z.optional(z.array(z.string())),
  verdict,
  confidence,
  /** A rule's id, or `edit`, `cascade`, `unset`, `unknown-value`, … */
  rule: z.string(),
  forcesReplacement: z.boolean(),
  /** One line for display: `"a"`, `null`, `(known after apply)`, `(sensitive)`, `(absent)`. */
  before: z.optional(z.string()),
  after: z.optional(z.string()),
  /** The new value is known only after the apply. An older report has this only as the text of `after`. */
  unknown: z.optional(z.boolean()),
  /** Prose. A plain edit has none. */
  reason: z.optional(z.string()),
  reasonIds: ids,
  /** Where it is not the origin of its change. */
  origin: z.optional(originKind),
  /** The changes that this value comes from directly. */
  upstream: z.optional(z.array(z.string())),
});

/** One leaf of a resource, with documents opened. The path goes by what identifies each block. */
const value = z.object({
  path: z.string(),
  /** One line for display. */
  value: z.string(),
  /** A long text or list, in full. */
  lines: z.optional(z.array(z.string())),
});

const location = z.object({
  /** From the repository's root, with forward slashes. */
  file: z.string(),
  line: z.int().check(z.positive()),
  /** False for a downloaded or generated file, to which no link can lead. */
  inRepository: z.boolean(),
});

const remedy = z.object({
  kind: z.enum([
    "edit-config",
    "moved",
    "repair-state",
    "provider-version",
    "ignore-changes",
    "import-again",
    "change-outside",
    "change-module",
  ]),
  /** Prose. */
  summary: z.string(),
  ids,
  snippet: z.optional(z.string()),
  /** The notes of the provider release to upgrade to. */
  releaseUrl: z.optional(z.string()),
  /** The snippet is only `moved` blocks for the root module, so it can be joined with others like it. */
  joins: z.optional(z.boolean()),
  /** `plansift fix` can apply it: by itself, or when it is given this `--address`. */
  fix: z.optional(z.object({ address: z.optional(z.string()) })),
  /** Where the edit goes. */
  location: z.optional(location),
});

const loss = z.object({
  /** What the object is, without an article: "database", "bucket", "database index". */
  noun: z.string(),
  /** What goes with it: "its data", "every object in it". */
  contents: z.string(),
  /** Prose: why an update destroys something, and what the plan shows of the safeguards. */
  notes: z.array(z.string()),
});

/** What lets the report of another plan recognise an object. */
const identity = z.object({
  /** One name for all the types that manage this kind of object. */
  family: z.string(),
  /** It has a name or an id. Otherwise only its settings tell it from others. */
  named: z.boolean(),
  /** By path. A new or imported object is the deleted one only if that has all of these. */
  values: z.record(z.string(), z.string()),
  /** Its account, project, region and parents, as far as the plan shows them. */
  scope: z.record(z.string(), z.string()),
  environment: z.optional(z.string()),
  /** HCL for a move between states: a delete's `removed` block and import id, or a create's address. */
  blocks: z.optional(
    z.object({ removed: z.optional(z.string()), id: z.optional(z.string()), to: z.optional(z.string()) }),
  ),
});

const otherChange = z.object({ plan: z.string(), address: z.string() });

const change = z.object({
  address: z.string(),
  deposed: z.optional(z.string()),
  previousAddress: z.optional(z.string()),
  /** On a create: the address at which the same plan destroys this very object. */
  renamedFrom: z.optional(z.string()),
  /** Beside `renamedFrom`: the attributes that really change on the way. */
  renameEdits: z.optional(z.array(z.string())),
  /** On a create, an import or a delete, unless the plan is text. */
  identity: z.optional(identity),
  /** Set by the gate, on a delete: where another plan of the run creates or imports the same object. */
  movesTo: z.optional(otherChange),
  /** Set by the gate, on the other half of `movesTo`. */
  movesFrom: z.optional(otherChange),
  /** An `import` block adopts it in this plan, and the action then applies to it. */
  imported: z.optional(z.boolean()),
  type: z.string(),
  action: z.enum(["create", "update", "replace", "delete", "forget", "move", "import", "unknown"]),
  verdict,
  confidence,
  /** Prose: why it has this verdict and, when confidence is low, what to check. */
  reason: z.string(),
  reasonIds: ids,
  stateful: z.boolean(),
  /** Present exactly when something stateful is destroyed or rebuilt, whatever the verdict. */
  loss: z.optional(loss),
  risky: z.boolean(),
  /** Set by the gate: this change fails the run under its `fail-on`. */
  blocking: z.boolean(),
  /** Set by the gate: the config file allows this change. The reason is plain text, and `expires` is its last day. */
  allowed: z.optional(z.object({ reason: z.string(), expires: z.optional(z.string()) })),
  /** Set by the gate: the entries of `require-approval` that match it. With `unsure`, the plan cannot show whether one does. */
  required: z.optional(z.array(z.object({ reason: z.string(), unsure: z.optional(z.boolean()) }))),
  /** On a replacement: its forcing differences are all that causes it. */
  causesShown: z.optional(z.boolean()),
  /** What an approval names. It is on each change that can block. */
  fingerprint: z.optional(z.string()),
  /** Set by the gate, where several changes with one cause need an approval: the code that approves them all. */
  approvalCode: z.optional(z.string()),
  /** What it was called before plansift knew some of its safeguards, or all that is not secret in it. These count too. */
  earlier: z.optional(z.array(z.string())),
  /** What it would be called without some of its `weakens`. These do not count. */
  outdated: z.optional(z.array(z.string())),
  /**
   * What the first release called it. That counts too, unless it is `outdated`, or `ambiguous`: it could name another
   * object. Where a secret went into it, it is hashed with scrypt, and `stretched` says so.
   */
  former: z.optional(
    z.object({
      fingerprint: z.string(),
      ambiguous: z.optional(z.boolean()),
      outdated: z.optional(z.boolean()),
      stretched: z.optional(z.boolean()),
    }),
  ),
  /** Set by the gate: who approved the change, the reason that they gave, and the app that posted it, as plain text. */
  approved: z.optional(z.object({ by: z.string(), reason: z.optional(z.string()), app: z.optional(z.string()) })),
  /** Who asked for it. The summary is prose, and the location is the edited line. Without a base, only drift is known. */
  origin: z.optional(
    z.object({
      kind: originKind,
      summary: z.string(),
      ids,
      detail: z.optional(z.string()),
      location: z.optional(location),
    }),
  ),
  /** Stands for its action, its safeguards and its values, less their secrets. A text plan gives none. */
  digest: z.optional(z.string()),
  /** On a replacement in a text plan: stands for all the values that the text shows. */
  textDigest: z.optional(z.string()),
  /** Its digest in the second release, which left out the safeguards. With `needsValues`, its fingerprint lacked some too. */
  formerDigest: z.optional(z.object({ digest: z.string(), needsValues: z.optional(z.boolean()) })),
  /**
   * The same difference came back after the apply that was recorded at this time, or it follows one that did.
   * `otherwise` is there if only that makes it spurious, and has what it was as a real change.
   */
  recurs: z.optional(
    z.object({ recordedAt: z.string(), otherwise: z.optional(z.object({ risky: z.boolean(), reason: z.string() })) }),
  ),
  /** Set by this run's `--baseline`. */
  baseline: z.optional(z.enum(["new", "same", "changed"])),
  /** The changes at the top of its cascade. Empty if it is its own cause. */
  rootCauses: z.array(z.string()),
  /** The changes that it follows directly: its parents in the cascade. */
  follows: z.array(z.string()),
  /** Forcing differences first. Computed values that merely turn unknown are left out. */
  differences: z.array(difference),
  /** On a create or a delete: what it sets, or what it was. A text plan gives none. */
  values: z.optional(z.array(value)),
  /** On a create: the paths that the configuration sets to unknown values, and that `values` leaves out. */
  unlisted: z.optional(z.array(z.string())),
  /** The safeguards that it turns off. Each summary is prose. One with no origin is not known to be asked for. */
  weakens: z.optional(
    z.array(
      z.object({
        path: z.string(),
        summary: z.string(),
        ids,
        origin: z.optional(originKind),
        /** Prose: why it is not asked for, where the change as a whole is an edit. */
        originSummary: z.optional(z.string()),
      }),
    ),
  ),
  /** It bears on who or what may reach something. */
  access: z.optional(z.boolean()),
  /** Prose: other things that a reviewer should know about this change. */
  warnings: z.array(z.string()),
  /** One for each warning. */
  warningIds: ids,
  remedies: z.array(remedy),
  /** The line of the source that causes it. */
  location: z.optional(location),
});

const output = z.object({
  name: z.string(),
  action: z.enum(["create", "update", "delete"]),
  verdict,
  confidence,
  /** Prose. */
  reason: z.string(),
  reasonIds: ids,
  rootCauses: z.array(z.string()),
  differences: z.array(difference),
});

const drift = z.object({
  address: z.string(),
  action: z.enum(["update", "delete"]),
  verdict,
  confidence,
  differences: z.array(difference),
});

const swallowed = z.object({
  address: z.string(),
  path: z.string(),
  /** The value that stays, for display. */
  kept: z.string(),
  location: z.optional(location),
  confidence,
  /** Prose. */
  reason: z.string(),
  reasonIds: ids,
});

/** The messages are their author's own, as plain text. */
const check = z.object({ address: z.string(), messages: z.array(z.string()) });

const action = z.object({
  address: z.string(),
  trigger: z.optional(z.string()),
  values: z.array(value),
  /** These are as on a change. */
  ...z.partial(z.pick(change, { digest: true, fingerprint: true, baseline: true, blocking: true, approved: true }))
    .shape,
});

/** Lines of the checkout from `line` on, and what to put in their place. `block` is the first line of their block. */
const suggestion = z.object({
  file: z.string(),
  line: z.int(),
  block: z.string(),
  old: z.array(z.string()),
  new: z.array(z.string()),
  /** Prose. */
  summary: z.string(),
});

/** Terraform's warnings that have the same summary. The texts are its own, and are not prose. */
const warning = z.object({
  summary: z.string(),
  /** That of the first. */
  detail: z.optional(z.string()),
  addresses: z.array(z.string()),
  count,
});

const plan = z.object({
  name: z.string(),
  /** Its path as one would pass it, not quoted. Standard input has none. */
  file: z.optional(z.string()),
  /** The start of a shell command that fixes this plan: options and `file` follow. A saved report's is not used. */
  fixCommand: z.optional(z.string()),
  /** What it was read from. A binary plan is read as its JSON. */
  format: z.optional(z.enum(["json", "text", "stream"])),
  errored: z.boolean(),
  /** Prose: why the plan could not be read. An errored plan without it was read, but Terraform failed part-way. */
  error: z.optional(z.string()),
  complete: z.boolean(),
  /** The state has resources that it does not plan, as with `-target` or `-refresh-only`. */
  partial: z.optional(z.boolean()),
  /** Whether applying the plan would do anything, spurious or not. */
  hasChanges: z.boolean(),
  /** Prose: facts about the plan as a whole, such as why it is incomplete. */
  notes: z.array(z.string()),
  changes: z.array(change),
  outputs: z.array(output),
  drift: z.array(drift),
  swallowed: z.array(swallowed),
  /** The commit that its source was compared with. */
  base: z.optional(z.string()),
  /** Prose: why the base that was wanted could not be had. */
  noBase: z.optional(z.string()),
  /** Set by this run's `--baseline`: the changes that the baseline has, and this plan does not. */
  gone: z.optional(z.array(z.object({ address: z.string(), action: z.string() }))),
  /** Under `suggestions`: the proven edits. A saved report's are not used. */
  suggestions: z.optional(z.array(suggestion)),
  /** The checks, conditions and validations that failed. */
  checks: z.optional(z.array(check)),
  /** Only text and streams have them. */
  warnings: z.optional(z.array(warning)),
  /** The provider actions that the apply will run. */
  actions: z.optional(z.array(action)),
});

export const reportSchema = z.object({
  version: z.literal(1),
  /** True whenever the run fails: a change blocks, or a plan is errored. */
  blocked: z.boolean(),
  failOn: z.array(z.enum(["risky", "stateful", "spurious", "safeguards", "unasked", "new", "never"])),
  summary: z.object({ real: count, spurious: count, risky: count }),
  plans: z.array(plan),
  /** Prose: facts about the run as a whole, such as an approval that did not count and why. */
  notes: z.optional(z.array(z.string())),
});

export type Report = z.infer<typeof reportSchema>;
export type PlanReport = z.infer<typeof plan>;
export type ChangeReport = z.infer<typeof change>;
export type DifferenceReport = z.infer<typeof difference>;
export type OutputReport = z.infer<typeof output>;
export type DriftReport = z.infer<typeof drift>;
export type SwallowedReport = z.infer<typeof swallowed>;
export type RemedyReport = z.infer<typeof remedy>;
export type Location = z.infer<typeof location>;
export type LossReport = z.infer<typeof loss>;
export type FailOn = Report["failOn"][number];
export type ValueReport = z.infer<typeof value>;
export type CheckReport = z.infer<typeof check>;
export type ActionReport = z.infer<typeof action>;
export type IdentityReport = z.infer<typeof identity>;
export type SuggestionReport = z.infer<typeof suggestion>;
export type WarningReport = z.infer<typeof warning>;
