import { uniqueBy } from "../common/collections.ts";
import type { Finding } from "../judge/finding.ts";
import type { Verdict } from "../judge/verdict.ts";
import { formatPath } from "../plan/path.ts";
import { children, keyOf, UNKNOWN, type Maybe } from "../plan/value.ts";
import { code } from "../messages/prose.ts";
import { placeNamed, type Site } from "../rules/site.ts";
import { isSecretByPlace } from "../secrets/secrets.ts";
import { encodedAround, HIDDEN, sizeOf, type Redactor } from "./redactor.ts";
import type { DifferenceReport } from "./schema.ts";
import { asWritten } from "./as-written.ts";
import { linesOf, placeOf } from "./difference-detail.ts";
import { REPORT } from "../messages/report.ts";

/** Leaves out what a copy, such as `tags_all`, only repeats. */
function withoutCopies(findings: readonly Finding[]): Finding[] {
  const edit = ({ site }: Finding, first: unknown): string =>
    `${String(first)} ${formatPath(site.path.slice(1))} ${keyOf(site.after ?? null)}`;
  const originalOf = ({ site }: Finding): string | undefined =>
    placeNamed(site.subject, String(site.path[0])).facts.text("mirrors");
  if (!findings.some(originalOf)) return [...findings];
  const edits = new Set(findings.map((finding) => edit(finding, finding.site.path[0])));
  return findings.filter((finding) => !edits.has(edit(finding, originalOf(finding))));
}

/** Where an element really changes, a set is sorted anew, and its order is no news. */
function withoutResorting(findings: readonly Finding[]): Finding[] {
  const isOrder = ({ site, verdict }: Finding): boolean => site.kind === "order" && verdict === "spurious";
  if (!findings.some(isOrder)) return [...findings];
  const real = findings.filter(({ verdict }) => verdict === "real").map(({ site }) => site.path);
  const edited = new Set(real.flatMap((path) => path.map((_, length) => formatPath(path.slice(0, length)))));
  return findings.filter((finding) => !isOrder(finding) || !edited.has(formatPath(finding.site.path)));
}

/** Whether a spurious verdict comes from the values themselves, and not from what Terraform says about them. */
function restsOnValues({ site, verdict, follows }: Finding): boolean {
  if (verdict !== "spurious" || site.kind === "format") return false;
  // The rest of a longer value, such as a connection string, is no evidence.
  return site.kind !== "unknown" || follows.some(({ before }) => children(before).includes(site.before ?? null));
}

export interface DisplayOptions {
  /** These come first. */
  readonly isCause?: (finding: Finding) => boolean;
  readonly supportsVerdict?: (finding: Finding) => boolean;
  readonly origins?: ReadonlyMap<Finding, DifferenceReport["origin"]> | undefined;
  /** The sides were judged the other way round. */
  readonly isReversed?: boolean;
  /** Null on the old side stands for no value at all. */
  readonly isNew?: boolean;
}

/** The sizes of the base64 that a difference lies in. Undefined if it lies in none. */
function encodedSides(redact: Redactor, site: Site, { isReversed }: DisplayOptions): [string, string] | undefined {
  const encoded = encodedAround(site);
  if (encoded === undefined) return undefined;
  const secrecy = redact.display.at(site.subject, site);
  const texts = [encoded.before, encoded.after];
  if (texts.some((text) => isSecretByPlace(text, secrecy) || redact.display.isOne(text))) return [HIDDEN, HIDDEN];
  const [before, after] = [sizeOf(encoded.before), sizeOf(encoded.after)];
  return isReversed ? [after, before] : [before, after];
}

function reportDifference(redact: Redactor, finding: Finding, options: DisplayOptions): DifferenceReport {
  const { site, verdict, confidence, rule, reason, follows } = finding;
  const document = site.kind === "format" ? undefined : site.documents.at(-1);
  const [old, fresh] = [asWritten(site.before, document, "before"), asWritten(site.after, document, "after")];
  const sides: [Maybe, Maybe] = options.isReversed ? [fresh, old] : [options.isNew ? (old ?? undefined) : old, fresh];
  const own = redact.display.at(site.subject, site);
  const sizes = encodedSides(redact, site, options);
  const lines =
    sizes || (verdict === "spurious" && confidence === "high") ? undefined : linesOf(redact, site, sides, own);
  const kind = sides[0] === undefined ? "added" : sides[1] === undefined ? "removed" : undefined;
  const isEvidence = options.supportsVerdict?.(finding) === true && restsOnValues(finding);
  const secrecy = redact.ofBoth(...sides, own);
  const isBare = site.path.length > 0 && sides.every((one) => redact.stateOf(one, secrecy, isEvidence) === "withheld");
  const [before, after] = sizes ?? redact.sides(...sides, secrecy, isEvidence);
  return {
    path: redact.site(site),
    ...(!sizes && placeOf(redact, site)),
    verdict,
    confidence,
    rule,
    forcesReplacement: options.isCause?.(finding) ?? false,
    ...(!isBare && { before, after }),
    ...(kind && !sizes && { kind }),
    ...(lines && { lines }),
    ...(site.after === UNKNOWN && { unknown: true }),
    ...(reason && redact.reason(reason)),
    ...(options.origins?.has(finding) && { origin: options.origins.get(finding) }),
    ...(follows.length > 0 && { upstream: follows.map(({ address }) => redact.address(address)) }),
  };
}

export function reportDifferences(
  redact: Redactor,
  findings: readonly Finding[],
  options: DisplayOptions,
): DifferenceReport[] {
  const rank = (one: Finding): number => Number(!options.isCause?.(one)) * 2 + Number(one.verdict === "spurious");
  const all = withoutResorting(withoutCopies(findings))
    .sort((a, b) => rank(a) - rank(b))
    .map((finding) => reportDifference(redact, finding, options));
  // The differences inside one secret all read the same.
  return uniqueBy(all, ({ path, verdict, before, after }) => [path, verdict, before, after].join(" "));
}

/** Why a change has its verdict. */
export function reasonFor(redact: Redactor, { site, reason }: Verdict): ReturnType<Redactor["reason"]> {
  const path = site && redact.site(site);
  if (!site || !path) return redact.reason(reason ?? REPORT.valueChanges);
  if (!reason) return redact.reason((site.forces ? REPORT.forcesReplacement : REPORT.attributeChanges)({ path }));
  const own = redact.reason(reason);
  return { ...own, reason: `${code(path)}: ${own.reason}` };
}
