import { sentences, type Message } from "../messages/message.ts";
import { JUDGE } from "../messages/judge.ts";
import type { OutputChange, Plan } from "../plan/plan.ts";
import { equal, hasUnknown, isEmpty, isNull } from "../plan/value.ts";
import type { Cascade } from "./cascade/cascade.ts";
import { doubted, probablySpurious, surelyReal, type Outcome } from "./finding.ts";
import { NO_VALUES } from "./partial.ts";
import type { Subjects } from "./subject.ts";
import { verdictOfUpdate, type Verdict } from "./verdict.ts";

export interface JudgedOutput {
  readonly output: OutputChange;
  readonly action: "create" | "update" | "delete";
  readonly outcome: Outcome;
}

const onlyListed = (why: Message): Verdict => probablySpurious("phantom-output", sentences(JUDGE.oldOutputs, why));

/** The verdict on an output that 0.12 or 0.13 lists as created, where the state does not show that it changes. */
function verdictOfListed(plan: Plan, { name, after }: OutputChange): Verdict | undefined {
  const prior = plan.priorOutputs?.get(name);
  if (prior && equal(prior.value, after)) return onlyListed(JUDGE.oldOutputSame);
  const isDerived = (plan.configuration?.outputs.get(name)?.references ?? []).some(
    (one) => !/^(var|local)\./.test(one),
  );
  if (prior || !isDerived || hasUnknown(after) || plan.state.length === 0 || !plan.version.startsWith("0.12."))
    return undefined;
  return onlyListed(JUDGE.oldOutputMissing);
}

function judgeOutput(plan: Plan, subjects: Subjects, cascade: Cascade, output: OutputChange): JudgedOutput {
  const prior = plan.priorOutputs?.get(output.name);
  const listsAllAsCreated = /^0\.1[23]\./.test(plan.version) && output.action === "create";
  const isMarked = prior?.sensitive === true || plan.configuration?.outputs.get(output.name)?.sensitive === true;
  const before = listsAllAsCreated && prior ? prior.value : output.before;
  const owner = { ...output, type: "", before, beforeSensitive: isMarked || output.beforeSensitive };
  const action =
    output.action === "delete" ? "delete" : output.action === "create" && before === null ? "create" : "update";
  const findings = cascade.findingsOfOutput(output.name, subjects.plain(owner));
  const hasValues = plan.format !== "stream";

  let verdict = listsAllAsCreated ? verdictOfListed(plan, output) : undefined;
  // A state that reads an output fails once it is gone, even if it was empty.
  const isBlank = hasValues && isNull(before) && isEmpty(output.after);
  if (verdict === undefined && action !== "update" && !isBlank) {
    verdict = surelyReal("action", action === "create" ? JUDGE.created : JUDGE.removed);
    if (listsAllAsCreated && plan.priorOutputs === undefined && plan.resources.some((one) => one.action !== "create"))
      verdict = doubted(verdict, JUDGE.oldOutputs);
  }
  verdict ??= hasValues ? verdictOfUpdate({ ...output, before }, findings) : NO_VALUES;
  const isOnlyListed = listsAllAsCreated && verdict.verdict === "spurious";
  return { output, action: isOnlyListed ? "create" : action, outcome: { ...verdict, findings } };
}

/** Every resource change must have been judged. */
export function judgeOutputs(plan: Plan, subjects: Subjects, cascade: Cascade): JudgedOutput[] {
  return plan.outputs
    .filter(({ action }) => action !== "no-op")
    .map((one) => judgeOutput(plan, subjects, cascade, one));
}
