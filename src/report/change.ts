import { groupBy, unique } from "../common/collections.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Finding } from "../judge/finding.ts";
import type { JudgedChange } from "../judge/judge.ts";
import type { Lookup } from "../judge/lookup.ts";
import { explainAll, isForcedByValues, lacksPaths } from "../judge/replace-paths.ts";
import { rebuilds } from "../judge/risk/risk.ts";
import { isNoise } from "../judge/verdict.ts";
import type { Origin } from "../origin/origin.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { format } from "../messages/message.ts";
import { REPORT } from "../messages/report.ts";
import { reasonFor, reportDifferences } from "./differences.ts";
import { formerDigestOf, type Digests } from "./digest.ts";
import type { Fingerprints } from "./fingerprint.ts";
import type { Identities } from "./object-identity.ts";
import { withWarning } from "./queries.ts";
import type { Redactor } from "./redactor.ts";
import { valuesOf } from "./resource-values.ts";
import type { ChangeReport, Location, OutputReport } from "./schema.ts";

export function located(span: Span | undefined): { location?: Location } {
  return span ? { location: { file: span.file.path, line: span.line, inRepository: span.file.inRepository } } : {};
}

function actionOf({ action, importing }: ResourceChange): ChangeReport["action"] {
  if (action === "no-op") return importing ? "import" : "move";
  return action === "read" ? "unknown" : action;
}

/** What the changes of one plan are reported with. */
export interface Reporter {
  readonly redact: Redactor;
  readonly prints: Fingerprints;
  readonly digests: Digests;
  readonly identities: Identities;
  readonly lookup: Lookup;
}

export function reportChange(
  { redact, prints, digests, identities, lookup }: Reporter,
  change: JudgedChange,
  origin?: Origin,
): ChangeReport {
  const digest = redact.hidesValues ? undefined : digests.of(change);
  const { resource, outcome, rename, risk, weakenings } = change;
  const { stateful, loss, risky } = risk;
  const weakens = weakenings.map((weakening) => {
    const own = origin?.weakenings?.get(weakening);
    return {
      path: redact.path(weakening.path),
      ...redact.summary(weakening.summary),
      ...(own && { origin: own.kind }),
      ...(own &&
        own.kind !== "edit" &&
        origin?.kind === "edit" && { originSummary: redact.summary(own.summary).summary }),
    };
  });
  const listing = valuesOf(redact, lookup, resource);
  const identity = identities.of(change);
  const isReplaced = resource.action === "replace";
  const isCause = (finding: Finding): boolean => {
    if (!isReplaced) return rebuilds(finding);
    return lacksPaths(resource)
      ? finding.site === outcome.site
      : finding.site.forces && (!isNoise(finding) || finding.site === outcome.site);
  };
  const shown = outcome.findings.filter(
    (one) => one.site === outcome.site || !(isReplaced && (isNoise(one) || one.doubtOnly === true)),
  );
  const causes = shown.filter(isCause).map(({ site }) => site);
  const supportsVerdict = (finding: Finding): boolean =>
    outcome.verdict === "spurious" && (!isReplaced || isCause(finding));
  const report: ChangeReport = {
    address: redact.address(resource.address),
    ...(resource.deposed !== undefined && { deposed: resource.deposed }),
    ...(resource.previousAddress !== undefined && { previousAddress: redact.address(resource.previousAddress) }),
    ...(rename && { renamedFrom: redact.address(rename.from.address) }),
    ...(rename?.edits.length && { renameEdits: [...rename.edits] }),
    ...(identity && { identity }),
    ...(resource.importing && { imported: true }),
    type: resource.type,
    action: actionOf(resource),
    verdict: outcome.verdict,
    confidence: outcome.confidence,
    ...reasonFor(redact, outcome),
    stateful,
    ...(loss && { loss: { ...loss, notes: loss.notes.map((note) => format(note, redact)) } }),
    risky,
    blocking: false,
    ...prints.of(change, digest),
    ...(digest && { digest: digest.whole }),
    ...(!digest && isReplaced && { textDigest: prints.textDigest(resource) }),
    ...(digest && formerDigestOf(redact.secrets.catalog, resource, digest)),
    ...(origin && {
      origin: {
        kind: origin.kind,
        ...redact.summary(origin.summary),
        ...(origin.detail && { detail: redact.summary(origin.detail).summary }),
        ...located(origin.span),
      },
    }),
    ...(isReplaced && {
      causesShown: isForcedByValues(resource) && !lacksPaths(resource) && explainAll(resource, causes),
    }),
    rootCauses: outcome.roots.map(({ address }) => redact.address(address)),
    follows: outcome.follows.map(({ address }) => redact.address(address)),
    differences: reportDifferences(redact, shown, { isCause, supportsVerdict, origins: origin?.carried }),
    ...listing,
    weakens,
    ...(change.touchesAccess && { access: true }),
    warnings: [],
    remedies: [],
    ...located(change.span),
  };
  return resource.forgetsOld ? withWarning(report, REPORT.oldObjectStays) : report;
}

/** Another state that reads an output plans nothing until this plan is applied, and then a change that looks real. */
export function withOutputWarnings(changes: readonly ChangeReport[], outputs: readonly OutputReport[]): ChangeReport[] {
  const links = outputs.flatMap(({ name, differences }) =>
    differences.flatMap(({ upstream = [] }) => upstream.map((address) => ({ address, name }))),
  );
  const byAddress = groupBy(links, ({ address }) => address);
  return changes.map((change) => {
    const names = unique(byAddress.get(change.address)?.map(({ name }) => name) ?? []);
    if (names.length === 0 || change.verdict !== "spurious" || change.action === "update") return change;
    return withWarning(change, REPORT.changesOutputs({ names, count: names.length }));
  });
}
