import { InputError } from "../../errors.ts";
import type { FailedCheck, OutputChange, Plan, ResourceChange, Warning } from "../../plan/plan.ts";
import { needsPlan } from "../not-a-plan.ts";
import { INPUT } from "../../messages/input.ts";

/** What a plan says of itself at its end. A replacement counts as an addition and a destruction. */
export interface Tally {
  readonly add: number;
  readonly change: number;
  readonly destroy: number;
  readonly import?: number | undefined;
  /** Only OpenTofu counts these. */
  readonly forget?: number | undefined;
}

export const NO_CHANGES: Tally = { add: 0, change: 0, destroy: 0, import: 0 };

export function damagedLog(lineNumber: number): InputError {
  return needsPlan(INPUT.damagedLog({ lineNumber }), INPUT.saveWhole);
}

export function unreadPlan(line: string, lineNumber: number): InputError {
  const isReformatted = /^\s*(?:\[?\{".*)?"@message":/.test(line);
  return needsPlan((isReformatted ? INPUT.reformattedStream : INPUT.unknownPrefix)({ lineNumber }));
}

export function tallyOf(resources: readonly ResourceChange[]): Required<Tally> {
  const count = (test: (one: ResourceChange) => boolean | undefined): number =>
    resources.filter((one) => one.managed && test(one) === true).length;
  return {
    add: count(({ action }) => action === "create" || action === "replace"),
    change: count(({ action }) => action === "update"),
    destroy: count(({ action, forgetsOld }) => action === "delete" || (action === "replace" && forgetsOld !== true)),
    import: count(({ importing }) => importing),
    forget: count(({ action, forgetsOld }) => action === "forget" || forgetsOld),
  };
}

/** One plan of a log, while it is being read. */
export class Draft {
  readonly resources: ResourceChange[] = [];
  readonly drift: ResourceChange[] = [];
  readonly outputs: OutputChange[] = [];
  readonly checks: FailedCheck[] = [];
  readonly warnings: Warning[] = [];
  /** Undefined until the plan has been seen to end. */
  tally: Tally | undefined;
  error: InputError | undefined;
  errored = false;
  targeted = false;
  isTofu = false;
  deferred = 0;
  invocations = 0;
  version = "";
  /** Terraform 0.11's `show`, which prints nothing to check a plan against. */
  uncounted = false;
  /** It is worded as from 0.15 on. */
  isRecent = false;

  constructor(private readonly format: "text" | "stream") {}

  /** Throws an InputError unless it is all there. */
  finish(): Plan {
    if (this.error) throw this.error;
    if (!this.uncounted) this.#check();
    const { format, version, isTofu, errored, deferred, invocations, resources, drift, outputs, uncounted } = this;
    const complete = !errored && !this.targeted && deferred === 0;
    const lists = {
      resources,
      drift,
      outputs,
      checks: this.checks,
      warnings: this.warnings,
      state: [],
      variables: new Map(),
    };
    const marksCauses = this.isRecent || resources.some(({ replacePaths }) => replacePaths.length > 0);
    return { format, uncounted, marksCauses, version, isTofu, errored, complete, deferred, invocations, ...lists };
  }

  #check(): void {
    const stated = this.tally;
    if (stated === undefined) {
      throw this.errored ? new InputError(INPUT.failedPlan) : needsPlan(INPUT.noCounts, INPUT.saveWhole);
    }
    const listed = tallyOf(this.resources);
    // Terraform may leave a replacement that forgets the old object out of its counts.
    const countedAdds = listed.add - this.resources.filter(({ forgetsOld }) => forgetsOld).length;
    const found = !this.isTofu && stated.add === countedAdds ? { ...listed, add: countedAdds } : listed;
    const wrong = (["add", "change", "destroy", "import", "forget"] as const).find(
      (kind) => (stated[kind] ?? found[kind]) !== found[kind],
    );
    if (wrong === undefined) return;
    const counts = { action: wrong, stated: stated[wrong] ?? 0, found: found[wrong] };
    throw needsPlan(INPUT.wrongCount(counts), INPUT.saveWhole);
  }
}
