import { unique } from "../common/collections.ts";
import { HISTORY } from "../messages/history.ts";
import { format, idsOf, type Message } from "../messages/message.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { attributesOf } from "../remedies/causes.ts";
import { findRemedies } from "../remedies/remedies.ts";
import { withWarning } from "../report/queries.ts";
import { Redactor } from "../report/redactor.ts";
import { reportRemedies } from "../report/remedies.ts";
import type { Findings } from "../report/report.ts";
import type { ChangeReport, OutputReport, PlanReport, RemedyReport } from "../report/schema.ts";
import type { History } from "./format.ts";
import { historiesOf, ownerOf } from "./owner.ts";
import { findRecurrences, followsOnly, type Recurrence } from "./recurrences.ts";

/** `plansift fix` reads no history, so these remedies are for the reader to apply. */
function remediesOf(
  { judged, display, origins }: Findings,
  found: ReadonlyMap<ResourceChange, Recurrence>,
  redact: Redactor,
): Map<ResourceChange, RemedyReport[]> {
  // A spurious or risky change has its remedies already.
  const changes = judged.changes.flatMap(({ resource, outcome, risk }) =>
    outcome.verdict === "real" && !risk.risky ? (found.get(resource)?.judged ?? []) : [],
  );
  if (changes.length === 0) return new Map();
  const own = new Set(changes.map(({ resource }) => resource));
  const remedies = findRemedies({ ...judged, changes }, display, origins).filter(
    ({ command, fixes }) => !command && fixes.every((one) => own.has(one)),
  );
  const reported = [...reportRemedies(redact, remedies, {})];
  return new Map(reported.map(([resource, all]) => [resource, all.map((one) => ({ ...one, fix: undefined }))]));
}

const spuriousFor = (reason: Message): Pick<ChangeReport, "verdict" | "confidence" | "reason" | "reasonIds"> => ({
  verdict: "spurious",
  confidence: "low",
  reason: format(reason),
  reasonIds: idsOf(reason),
});

/** Only the verdict and its reasons change. What an approval or an allowance goes by stays as it is. */
function asSpurious(change: ChangeReport, paths: ReadonlySet<string>, reason: Message): ChangeReport {
  const verdict = spuriousFor(reason);
  const differences = change.differences.map((one) =>
    one.verdict === "real" && (change.action === "update" || one.forcesReplacement || paths.has(one.path))
      ? { ...one, ...verdict, rule: "recurs" }
      : one,
  );
  return { ...change, ...verdict, risky: change.loss !== undefined || change.risky, differences };
}

function marked(report: PlanReport, findings: Findings, { providers, recordedAt }: History): PlanReport {
  const { judged, secrets, display } = findings;
  const current = providers.filter(({ source, version }) => version === judged.lookup.source.locked?.get(source));
  const keys = new Map(current.map(({ source, differences }) => [source, new Set(differences)]));
  const day = recordedAt.slice(0, "YYYY-MM-DD".length);
  const found = findRecurrences(findings, ({ provider = "" }, key = "") => keys.get(provider)?.has(key) === true, day);
  const redact = new Redactor(secrets, false, display);
  const remedies = remediesOf(findings, found, redact);
  const changes = report.changes.map((change, index): ChangeReport => {
    const resource = judged.changes[index]?.resource;
    const back = resource && found.get(resource);
    if (!resource || !back) return change;
    if (!back.judged) {
      const names = attributesOf(back.findings.filter(({ verdict, roots }) => verdict === "real" && !roots.length));
      return names.length > 0 ? withWarning(change, HISTORY.partly({ names, day, count: names.length })) : change;
    }
    const { verdict, risky, reason } = change;
    if (verdict === "spurious") return { ...withWarning(change, back.reason), recurs: { recordedAt } };
    const paths = new Set(back.findings.map(({ site }) => redact.site(site)));
    const added = remedies.get(resource)?.filter((one) => !change.remedies.some(({ kind }) => kind === one.kind));
    return {
      ...asSpurious(change, paths, back.reason),
      recurs: { recordedAt, otherwise: { risky, reason } },
      remedies: [...change.remedies, ...(added ?? [])],
    };
  });
  const outputs = report.outputs.map((output, index): OutputReport => {
    const real = judged.outputs[index]?.outcome.findings.filter(({ verdict }) => verdict === "real") ?? [];
    if (output.action !== "update" || real.length === 0 || !real.every((one) => followsOnly(found, one))) return output;
    const verdict = spuriousFor(HISTORY.follows({ day }));
    const differences = output.differences.map((one) =>
      one.verdict === "real" ? { ...one, ...verdict, rule: "recurs" } : one,
    );
    return { ...output, ...verdict, differences };
  });
  const stale = providers.filter((one) => !current.includes(one)).map(({ source }) => source);
  // A history's text is anyone's, so only a provider that the plan has too is named.
  const notes = unique(stale)
    .filter((source) => judged.changes.some(({ resource }) => resource.provider === source))
    .map((provider) => format(HISTORY.stale({ provider })));
  return { ...report, changes, outputs, notes: [...report.notes, ...notes] };
}

/** A plan's report, with what came back after the last apply. `fileName` is its path from the repository's root. */
export function withHistory(
  report: PlanReport,
  findings: Findings,
  histories: readonly History[],
  fileName: string,
): PlanReport {
  const { plan, source } = findings.judged.lookup;
  const isEdited = report.changes.some(({ action }) => action === "update" || action === "replace");
  if (histories.length === 0 || !isEdited) return report;
  const noted = (note: Message): PlanReport => ({ ...report, notes: [...report.notes, format(note)] });
  if (plan.format !== "json") return noted(HISTORY.needsValues);
  const [history, twin] = historiesOf(histories, ownerOf(source, fileName), report.name);
  if (history === undefined) return noted(HISTORY.noneForPlan);
  return twin ? noted(HISTORY.several) : marked(report, findings, history);
}
