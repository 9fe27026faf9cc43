import { InputError } from "../../errors.ts";
import { MAKE_A_PLAN } from "../not-a-plan.ts";
import type { FailedCheck, OutputChange, Plan, ResourceChange, Warning } from "../../plan/plan.ts";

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

const SAVE_IT_WHOLE = `Save the whole output of the plan or, better, its JSON. ${MAKE_A_PLAN}`;

export function damagedLog(lineNumber: number): InputError {
  return new InputError(`The plan in it is cut off or damaged at line ${lineNumber}. ${SAVE_IT_WHOLE}`);
}

export function unreadPlan(lineNumber: number): InputError {
  return new InputError(
    `Its line ${lineNumber} holds the \`Plan:\` line of a plan that was not read, since plansift does not know what ` +
      `stands before it on that line. Save the plan's output without that prefix or, better, its JSON. ${MAKE_A_PLAN}`,
  );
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
  fault: InputError | undefined;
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
    if (this.fault) throw this.fault;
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
      throw new InputError(
        this.errored
          ? "It shows an error, and no finished plan. Fix the error in that log, and plan again."
          : `The plan in it has no \`Plan:\` line, so it is cut off. ${SAVE_IT_WHOLE}`,
      );
    }
    const listed = tallyOf(this.resources);
    // Terraform may leave a replacement that forgets the old object out of its counts.
    const countedAdds = listed.add - this.resources.filter(({ forgetsOld }) => forgetsOld).length;
    const found = !this.isTofu && stated.add === countedAdds ? { ...listed, add: countedAdds } : listed;
    const wrong = (["add", "change", "destroy", "import", "forget"] as const).find(
      (kind) => (stated[kind] ?? found[kind]) !== found[kind],
    );
    if (wrong === undefined) return;
    throw new InputError(
      `Its \`Plan:\` line counts ${String(stated[wrong])} to ${wrong}, but it lists ${String(found[wrong])}, so it is cut off or damaged. ${SAVE_IT_WHOLE}`,
    );
  }
}
