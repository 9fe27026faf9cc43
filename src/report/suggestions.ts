import type { ResourceChange } from "../plan/plan.ts";
import { patch, splicesOf, type Patched } from "../remedies/patch.ts";
import { isApplicable, type Remedy } from "../remedies/remedy.ts";
import { blockAround } from "./queries.ts";
import type { Redactor } from "./redactor.ts";
import type { SuggestionReport } from "./schema.ts";

/** GitHub slows down whoever posts many more at once. */
const MAX_REMEDIES = 20;

/** One run of lines that holds every change of a file. One that only adds lines takes the next line, to have a place. */
function hunkOf({ file, text }: Patched): Omit<SuggestionReport, "summary"> {
  const [before = [], after = []] = [file.text, text].map((one) => one.split(/\r?\n/));
  const shorter = Math.min(before.length, after.length);
  let [start, kept] = [0, 0];
  while (start < shorter - 1 && before[start] === after[start]) start++;
  while (start + kept < shorter && start + kept < before.length - 1 && before.at(-1 - kept) === after.at(-1 - kept))
    kept++;
  return {
    file: file.path,
    line: start + 1,
    block: blockAround(before, start),
    old: before.slice(start, before.length - kept),
    new: after.slice(start, after.length - kept),
  };
}

/** The proven fixes that fit in one suggestion each, since a reviewer may apply any one alone. None shows a secret. */
export function reportSuggestions(redact: Redactor, remedies: readonly Remedy[]): SuggestionReport[] {
  const fixed = new Set<ResourceChange>();
  const best = remedies.filter((remedy) => {
    const { doubt, command, fixes, edits = [] } = remedy;
    if (doubt !== undefined || command || !isApplicable(remedy) || edits.some(({ isInSummary }) => isInSummary))
      return false;
    const isFirst = fixes.some((one) => !fixed.has(one));
    for (const one of fixes) fixed.add(one);
    return isFirst;
  });
  return best.slice(0, MAX_REMEDIES).flatMap(({ edits = [], summary }) => {
    const hunks = patch(splicesOf(edits)).map(hunkOf);
    const isSecret = hunks.some((hunk) =>
      [hunk.block, ...hunk.old, ...hunk.new].some((line) => redact.display.inText(line)),
    );
    return isSecret || hunks.length > 1
      ? []
      : hunks.map((hunk) => ({ ...hunk, summary: redact.summary(summary).summary }));
  });
}
