import { isPartial } from "../plan/plan.ts";
import type { JudgedDrift } from "../judge/drift.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import type { JudgedOutput } from "../judge/outputs.ts";
import type { Swallowed } from "../judge/swallowed.ts";
import { format } from "../messages/message.ts";
import type { Origin } from "../origin/origin.ts";
import type { FailedCheck, Invocation, ResourceChange } from "../plan/plan.ts";
import type { Remedy } from "../remedies/remedy.ts";
import type { DisplaySecrets } from "../secrets/display.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { located, reportChange, withOutputWarnings, type Reporter } from "./change.ts";
import { reasonFor, reportDifferences } from "./differences.ts";
import { Digests } from "./digest.ts";
import { Fingerprints } from "./fingerprint.ts";
import { shownLines } from "./hidden-lines.ts";
import { needsSource, notesOn, notesOnSource } from "./notes.ts";
import { Identities } from "./object-identity.ts";
import { HIDDEN, Redactor } from "./redactor.ts";
import { reportRemedies } from "./remedies.ts";
import { valuesOfOwner } from "./resource-values.ts";
import type { ActionReport, CheckReport, DriftReport, OutputReport, PlanReport, SwallowedReport } from "./schema.ts";
import { reportSuggestions } from "./suggestions.ts";
import { reportWarnings } from "./warnings.ts";

function reportOutput(redact: Redactor, { output, action, outcome }: JudgedOutput): OutputReport {
  return {
    name: output.name,
    action,
    verdict: outcome.verdict,
    confidence: outcome.confidence,
    ...reasonFor(redact, outcome),
    rootCauses: outcome.roots.map(({ address }) => redact.address(address)),
    differences: reportDifferences(redact, outcome.findings, {
      supportsVerdict: () => outcome.verdict === "spurious",
      isNew: output.action === "create",
    }),
  };
}

function reportDrift(redact: Redactor, { resource, outcome }: JudgedDrift): DriftReport {
  return {
    address: redact.address(resource.address),
    action: resource.action === "delete" ? "delete" : "update",
    verdict: outcome.verdict,
    confidence: outcome.confidence,
    differences: reportDifferences(redact, outcome.findings, { isReversed: true }),
  };
}

function reportSwallowed(redact: Redactor, { resource, at, span, confidence, reason }: Swallowed): SwallowedReport {
  return {
    address: redact.address(resource.address),
    path: redact.path(at.path),
    kept: redact.value(at.after, redact.display.at(resource, at)),
    confidence,
    ...located(span),
    ...redact.reason(reason),
  };
}

function reportCheck(redact: Redactor, { address, messages }: FailedCheck): CheckReport {
  const shown = messages.map((message) => shownLines(redact.display, message)?.join("\n") ?? HIDDEN);
  return { address: redact.address(address), messages: shown };
}

function reportAction({ redact, digests, prints }: Reporter, action: Invocation): ActionReport {
  const digest = digests.ofAction(action);
  const { address, trigger } = action;
  return {
    address: redact.address(address),
    ...(trigger !== undefined && { trigger: redact.address(trigger) }),
    values: valuesOfOwner(redact, action),
    digest,
    fingerprint: prints.ofDigest(digest),
  };
}

/** All that is known of one plan. */
export interface Findings {
  readonly judged: JudgedPlan;
  readonly origins: ReadonlyMap<ResourceChange, Origin>;
  readonly remedies: readonly Remedy[];
  /** For hashes. What is printed or written goes by `display`. */
  readonly secrets: Secrets;
  readonly display: DisplaySecrets;
}

/** Turns a judged plan, which holds true values, into plain data that holds no secret. */
export function reportPlan(
  name: string,
  { judged, origins, remedies, secrets, display }: Findings,
  { suggests = false, ...command }: Pick<PlanReport, "file" | "fixCommand"> & { suggests?: boolean } = {},
): PlanReport {
  const { plan, source } = judged.lookup;
  const redact = new Redactor(secrets, plan.format !== "json", display);
  const reporter = {
    redact,
    prints: new Fingerprints(redact, name),
    digests: new Digests(secrets),
    identities: new Identities(judged.lookup, display, name),
    lookup: judged.lookup,
  };
  const remediesOf = reportRemedies(redact, remedies, command);
  const changes = judged.changes.map((change) => ({
    ...reportChange(reporter, change, origins.get(change.resource)),
    remedies: remediesOf.get(change.resource) ?? [],
  }));
  const outputs = judged.outputs.map((output) => reportOutput(redact, output));
  return {
    name,
    ...command,
    format: plan.format,
    errored: plan.errored,
    complete: plan.complete,
    ...(isPartial(plan) && { partial: true }),
    hasChanges: changes.length + outputs.length + plan.invocations > 0,
    notes: [...notesOn(plan), ...(changes.some(needsSource) ? notesOnSource(source) : [])].map((note) => format(note)),
    changes: withOutputWarnings(changes, outputs),
    outputs,
    drift: judged.drift.map((drift) => reportDrift(redact, drift)),
    swallowed: judged.swallowed.map((swallowed) => reportSwallowed(redact, swallowed)),
    ...(suggests && { suggestions: reportSuggestions(redact, remedies) }),
    checks: plan.checks.map((check) => reportCheck(redact, check)),
    ...(plan.warnings?.length && { warnings: reportWarnings(redact, plan.warnings) }),
    ...(plan.actions?.length && { actions: plan.actions.map((action) => reportAction(reporter, action)) }),
  };
}
