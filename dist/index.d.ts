// Built by scripts/bundle.js from src/index.ts.

/**
 * Judges the plans, as the CLI does. A plan that cannot be read is `errored` in the report, which is then `blocked`.
 * It rejects if an option or the config file is wrong.
 */
export declare function analyze(options: Options): Promise<Report>;

/** The report as `--format` prints it, without colours. */
export declare function render(report: Report, format: Format): string;

/** The CLI's flags in camel case, with the same defaults. */
export type Options = {
  /** Plans or saved reports: paths or globs. */
  plans: readonly string[];
  /** The folder that relative paths start from. By default that of the process. */
  cwd?: string | undefined;
  /** Used in place of the process's environment, for tokens and the CI's variables, and to run git and Terraform. */
  env?: Record<string, string | undefined> | undefined;
  /** Gets each line that the CLI would write to standard error, such as why a comment was not posted. */
  log?: ((level: "error" | "info" | "warning", line: string) => void) | undefined;
  failOn?:
    "never" | "new" | "risky" | "safeguards" | "spurious" | "stateful" | "unasked" | readonly FailOn[] | undefined;
  planName?: string | undefined;
  /** The plans that must be there. With an empty list, there may be none. */
  expectedPlans?: readonly string[] | string | undefined;
  workingDirectory?: string | undefined;
  terraformCommand?: string | undefined;
  configFile?: string | undefined;
  baseRef?: string | undefined;
  varFile?: readonly string[] | string | undefined;
  workspace?: string | undefined;
  baseline?: readonly string[] | string | undefined;
  /** What `plansift record` wrote: paths or globs. */
  history?: readonly string[] | string | undefined;
  /** The codes of findings to let pass. */
  approve?: readonly string[] | string | undefined;
  /** Read approvals, and post the report on a pull request. */
  comment?: boolean | undefined;
  forge?: "gitea" | "github" | "gitlab" | undefined;
  apiUrl?: string | undefined;
  repo?: string | undefined;
  prNumber?: number | undefined;
  commentWhen?: "always" | "never" | "on-changes" | "on-risk" | undefined;
  commentKey?: string | undefined;
  /** On the default branch, keep an issue about real changes. */
  issue?: boolean | undefined;
  suggestions?: boolean | undefined;
  /** Keep one label for the result on the pull request. */
  labels?: boolean | undefined;
  headSha?: string | undefined;
};

export type ActionReport = {
  address: string;
  values: ValueReport[];
  /** Set by the gate: this change fails the run under its `fail-on`. */
  blocking?: boolean | undefined;
  /** What an approval names. It is on each change that can block. */
  fingerprint?: string | undefined;
  /** Set by the gate: who approved the change, the reason that they gave, and the app that posted it, as plain text. */
  approved?:
    | undefined
    | {
        by: string;
        reason?: string | undefined;
        app?: string | undefined;
      };
  /** Stands for its action, its safeguards and its values, less their secrets. A text plan gives none. */
  digest?: string | undefined;
  /** Set by this run's `--baseline`. */
  baseline?: "changed" | "new" | "same" | undefined;
  trigger?: string | undefined;
};

export type ChangeReport = {
  address: string;
  type: string;
  action: "create" | "delete" | "forget" | "import" | "move" | "replace" | "unknown" | "update";
  verdict: "real" | "spurious";
  confidence: "high" | "low";
  /** Prose: why it has this verdict and, when confidence is low, what to check. */
  reason: string;
  stateful: boolean;
  risky: boolean;
  /** Set by the gate: this change fails the run under its `fail-on`. */
  blocking: boolean;
  /** The changes at the top of its cascade. Empty if it is its own cause. */
  rootCauses: string[];
  /** The changes that it follows directly: its parents in the cascade. */
  follows: string[];
  /** Forcing differences first. Computed values that merely turn unknown are left out. */
  differences: DifferenceReport[];
  /** Prose: other things that a reviewer should know about this change. */
  warnings: string[];
  remedies: RemedyReport[];
  deposed?: string | undefined;
  previousAddress?: string | undefined;
  /** On a create: the address at which the same plan destroys this very object. */
  renamedFrom?: string | undefined;
  /** Beside `renamedFrom`: the attributes that really change on the way. */
  renameEdits?: string[] | undefined;
  /** On a create, an import or a delete, unless the plan is text. */
  identity?:
    | undefined
    | {
        /** One name for all the types that manage this kind of object. */
        family: string;
        /** It has a name or an id. Otherwise only its settings tell it from others. */
        named: boolean;
        /** By path. A new or imported object is the deleted one only if that has all of these. */
        values: Record<string, string>;
        /** Its account, project, region and parents, as far as the plan shows them. */
        scope: Record<string, string>;
        environment?: string | undefined;
        /** HCL for a move between states: a delete's `removed` block and import id, or a create's address. */
        blocks?:
          | undefined
          | {
              removed?: string | undefined;
              id?: string | undefined;
              to?: string | undefined;
            };
      };
  /** Set by the gate, on a delete: where another plan of the run creates or imports the same object. */
  movesTo?:
    | undefined
    | {
        plan: string;
        address: string;
      };
  /** Set by the gate, on the other half of `movesTo`. */
  movesFrom?:
    | undefined
    | {
        plan: string;
        address: string;
      };
  /** An `import` block adopts it in this plan, and the action then applies to it. */
  imported?: boolean | undefined;
  reasonIds?: string[] | undefined;
  /** Present exactly when something stateful is destroyed or rebuilt, whatever the verdict. */
  loss?:
    | undefined
    | {
        /** What the object is, without an article: "database", "bucket", "database index". */
        noun: string;
        /** What goes with it: "its data", "every object in it". */
        contents: string;
        /** Prose: why an update destroys something, and what the plan shows of the safeguards. */
        notes: string[];
      };
  /** Set by the gate: the config file allows this change. The reason is plain text, and `expires` is its last day. */
  allowed?:
    | undefined
    | {
        reason: string;
        expires?: string | undefined;
      };
  /** Set by the gate: the entries of `require-approval` that match it. With `unsure`, the plan cannot show whether one does. */
  required?:
    | {
        reason: string;
        unsure?: boolean | undefined;
      }[]
    | undefined;
  /** On a replacement: its forcing differences are all that causes it. */
  causesShown?: boolean | undefined;
  /** What an approval names. It is on each change that can block. */
  fingerprint?: string | undefined;
  /** Set by the gate, where several changes with one cause need an approval: the code that approves them all. */
  approvalCode?: string | undefined;
  /** What it was called before plansift knew some of its safeguards, or all that is not secret in it. These count too. */
  earlier?: string[] | undefined;
  /** What it would be called without some of its `weakens`. These do not count. */
  outdated?: string[] | undefined;
  /**
   * What the first release called it. That counts too, unless it is `outdated`, or `ambiguous`: it could name another
   * object. Where a secret went into it, it is hashed with scrypt, and `stretched` says so.
   */
  former?:
    | undefined
    | {
        fingerprint: string;
        ambiguous?: boolean | undefined;
        outdated?: boolean | undefined;
        stretched?: boolean | undefined;
      };
  /** Set by the gate: who approved the change, the reason that they gave, and the app that posted it, as plain text. */
  approved?:
    | undefined
    | {
        by: string;
        reason?: string | undefined;
        app?: string | undefined;
      };
  /** Who asked for it. The summary is prose, and the location is the edited line. Without a base, only drift is known. */
  origin?:
    | undefined
    | {
        kind: "drift" | "edit" | "lookup" | "module-upgrade" | "pending" | "provider-upgrade" | "unknown";
        summary: string;
        ids?: string[] | undefined;
        detail?: string | undefined;
        location?: Location | undefined;
      };
  /** Stands for its action, its safeguards and its values, less their secrets. A text plan gives none. */
  digest?: string | undefined;
  /** On a replacement in a text plan: stands for all the values that the text shows. */
  textDigest?: string | undefined;
  /** Its digest in the second release, which left out the safeguards. With `needsValues`, its fingerprint lacked some too. */
  formerDigest?:
    | undefined
    | {
        digest: string;
        needsValues?: boolean | undefined;
      };
  /**
   * The same difference came back after the apply that was recorded at this time, or it follows one that did.
   * `otherwise` is there if only that makes it spurious, and has what it was as a real change.
   */
  recurs?:
    | undefined
    | {
        recordedAt: string;
        otherwise?:
          | undefined
          | {
              risky: boolean;
              reason: string;
            };
      };
  /** Set by this run's `--baseline`. */
  baseline?: "changed" | "new" | "same" | undefined;
  /** On a create or a delete: what it sets, or what it was. A text plan gives none. */
  values?: ValueReport[] | undefined;
  /** On a create: the paths that the configuration sets to unknown values, and that `values` leaves out. */
  unlisted?: string[] | undefined;
  /** The safeguards that it turns off. Each summary is prose. One with no origin is not known to be asked for. */
  weakens?:
    | {
        path: string;
        summary: string;
        ids?: string[] | undefined;
        origin?:
          "drift" | "edit" | "lookup" | "module-upgrade" | "pending" | "provider-upgrade" | "unknown" | undefined;
        /** Prose: why it is not asked for, where the change as a whole is an edit. */
        originSummary?: string | undefined;
      }[]
    | undefined;
  /** It bears on who or what may reach something. */
  access?: boolean | undefined;
  /** One for each warning. */
  warningIds?: string[] | undefined;
  /** The line of the source that causes it. */
  location?: Location | undefined;
};

export type DifferenceReport = {
  /** As in HCL. Empty for the whole value of an output. */
  path: string;
  verdict: "real" | "spurious";
  confidence: "high" | "low";
  /** A rule's id, or `edit`, `cascade`, `unset`, `unknown-value`, … */
  rule: string;
  forcesReplacement: boolean;
  /** The path for a reader, with each block by what identifies it: `ingress[tcp 5432].cidr_blocks`. */
  label?: string | undefined;
  /** Prose: the effect and the resources of the policy statement that it lies in. */
  context?: string | undefined;
  /** An element or a key that only one side has. */
  kind?: "added" | "removed" | undefined;
  /** Where `before` and `after` cannot hold it all: a diff, each line of which starts with `+`, `-` or a space. */
  lines?: string[] | undefined;
  /** One line for display: `"a"`, `null`, `(known after apply)`, `(sensitive)`, `(absent)`. */
  before?: string | undefined;
  after?: string | undefined;
  /** The new value is known only after the apply. An older report has this only as the text of `after`. */
  unknown?: boolean | undefined;
  /** Prose. A plain edit has none. */
  reason?: string | undefined;
  reasonIds?: string[] | undefined;
  /** Where it is not the origin of its change. */
  origin?: "drift" | "edit" | "lookup" | "module-upgrade" | "pending" | "provider-upgrade" | "unknown" | undefined;
  /** The changes that this value comes from directly. */
  upstream?: string[] | undefined;
};

export type DriftReport = {
  address: string;
  action: "delete" | "update";
  verdict: "real" | "spurious";
  confidence: "high" | "low";
  differences: DifferenceReport[];
};

export type FailOn = "never" | "new" | "risky" | "safeguards" | "spurious" | "stateful" | "unasked";

export type Location = {
  /** From the repository's root, with forward slashes. */
  file: string;
  line: number;
  /** False for a downloaded or generated file, to which no link can lead. */
  inRepository: boolean;
};

export type OutputReport = {
  name: string;
  action: "create" | "delete" | "update";
  verdict: "real" | "spurious";
  confidence: "high" | "low";
  /** Prose. */
  reason: string;
  rootCauses: string[];
  differences: DifferenceReport[];
  reasonIds?: string[] | undefined;
};

export type PlanReport = {
  name: string;
  errored: boolean;
  complete: boolean;
  /** Whether applying the plan would do anything, spurious or not. */
  hasChanges: boolean;
  /** Prose: facts about the plan as a whole, such as why it is incomplete. */
  notes: string[];
  changes: ChangeReport[];
  outputs: OutputReport[];
  drift: DriftReport[];
  swallowed: {
    address: string;
    path: string;
    /** The value that stays, for display. */
    kept: string;
    confidence: "high" | "low";
    /** Prose. */
    reason: string;
    location?: Location | undefined;
    reasonIds?: string[] | undefined;
  }[];
  /** Its path as one would pass it, not quoted. Standard input has none. */
  file?: string | undefined;
  /** The start of a shell command that fixes this plan: options and `file` follow. A saved report's is not used. */
  fixCommand?: string | undefined;
  /** What it was read from. A binary plan is read as its JSON. */
  format?: "json" | "stream" | "text" | undefined;
  /** Prose: why the plan could not be read. An errored plan without it was read, but Terraform failed part-way. */
  error?: string | undefined;
  /** The state has resources that it does not plan, as with `-target` or `-refresh-only`. */
  partial?: boolean | undefined;
  /** The commit that its source was compared with. */
  base?: string | undefined;
  /** Prose: why the base that was wanted could not be had. */
  noBase?: string | undefined;
  /** Set by this run's `--baseline`: the changes that the baseline has, and this plan does not. */
  gone?:
    | {
        address: string;
        action: string;
      }[]
    | undefined;
  /** Under `suggestions`: the proven edits. A saved report's are not used. */
  suggestions?:
    | {
        file: string;
        line: number;
        block: string;
        old: string[];
        new: string[];
        /** Prose. */
        summary: string;
      }[]
    | undefined;
  /** The checks, conditions and validations that failed. */
  checks?:
    | {
        address: string;
        messages: string[];
      }[]
    | undefined;
  /** Only text and streams have them. */
  warnings?:
    | {
        summary: string;
        addresses: string[];
        count: number;
        /** That of the first. */
        detail?: string | undefined;
      }[]
    | undefined;
  /** The provider actions that the apply will run. */
  actions?: ActionReport[] | undefined;
};

export type RemedyReport = {
  kind:
    | "change-module"
    | "change-outside"
    | "edit-config"
    | "ignore-changes"
    | "import-again"
    | "moved"
    | "provider-version"
    | "repair-state";
  /** Prose. */
  summary: string;
  ids?: string[] | undefined;
  snippet?: string | undefined;
  /** The notes of the provider release to upgrade to. */
  releaseUrl?: string | undefined;
  /** The snippet is only `moved` blocks for the root module, so it can be joined with others like it. */
  joins?: boolean | undefined;
  /** `plansift fix` can apply it: by itself, or when it is given this `--address`. */
  fix?:
    | undefined
    | {
        address?: string | undefined;
      };
  /** Where the edit goes. */
  location?: Location | undefined;
};

export type Report = {
  version: 1;
  /** True whenever the run fails: a change blocks, or a plan is errored. */
  blocked: boolean;
  failOn: FailOn[];
  summary: {
    real: number;
    spurious: number;
    risky: number;
  };
  plans: PlanReport[];
  /** Prose: facts about the run as a whole, such as an approval that did not count and why. */
  notes?: string[] | undefined;
};

export type ValueReport = {
  path: string;
  /** One line for display. */
  value: string;
  /** A long text or list, in full. */
  lines?: string[] | undefined;
};

export type Format = "gitlab" | "json" | "markdown" | "text";
