import { cached } from "../common/collections.ts";
import { REPORT } from "../messages/report.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isApplicable, safeFirst, type Remedy } from "../remedies/remedy.ts";
import { snippetOf } from "../remedies/snippet.ts";
import { located } from "./change.ts";
import type { Redactor } from "./redactor.ts";
import type { PlanReport, RemedyReport } from "./schema.ts";
import { fixCommandFor } from "./fix-command.ts";

/** The size that the copies of one remedy may reach, or the report would grow with the square of the plan. */
const MAX_COPIED = 100_000;

/** Gives each remedy to all the changes that it fixes. In a large group, the later ones point to the first. */
export function reportRemedies(
  redact: Redactor,
  remedies: readonly Remedy[],
  plan: Pick<PlanReport, "file" | "fixCommand">,
): Map<ResourceChange, RemedyReport[]> {
  const given = new Map<ResourceChange, RemedyReport[]>();
  for (const remedy of safeFirst(remedies)) {
    const { kind, fixes, span, joins, releaseUrl } = remedy;
    if (fixes[0] === undefined) continue;
    const { summary, ids } = redact.summary(remedy.summary);
    const fix = remedy.doubt === undefined ? {} : { address: withoutKeys(fixes[0].address) };
    const repair = ["--state", ...(fix.address === undefined ? [] : ["--address", fix.address])];
    const snippet = remedy.command ? fixCommandFor(plan, repair) : snippetOf(remedy, redact);
    const whole = {
      kind,
      summary,
      ids,
      ...(snippet && { snippet }),
      ...(releaseUrl && { releaseUrl }),
      ...(joins && { joins }),
      ...(isApplicable(remedy) && { fix }),
      ...located(span),
    };
    const pointer = { kind, ...redact.summary(REPORT.sharedFix({ address: fixes[0].address })) };
    const copies = MAX_COPIED / (summary.length + snippet.length);
    for (const [index, member] of fixes.entries())
      cached(given, member, (): RemedyReport[] => []).push(index < copies ? whole : pointer);
  }
  return given;
}
