import { uniqueBy } from "../../collections.ts";
import { codeList } from "../../report/prose.ts";
import type { ChangeReport, Remedy } from "../../report/schema.ts";
import { code, join, line, paragraph, prose, strong, type Line, type Plain } from "../blocks.ts";
import { inertPreformatted } from "../inert.ts";
import { at, type ShowPlace } from "../place.ts";
import { nameOf } from "../words.ts";

/** Each warning once. Among several changes, it names those that it is about. */
export function warnings(changes: readonly ChangeReport[]): Line[] {
  const about = new Map<string, string[]>();
  for (const change of changes) {
    for (const text of change.warnings) {
      const names = about.get(text) ?? [];
      names.push(nameOf(change));
      about.set(text, names);
    }
  }
  return [...about].map(([text, names]) =>
    join([strong("Warning:"), prose(text), changes.length > 1 ? line`(${prose(codeList(names))})` : ""]),
  );
}

function snippet({ kind, snippet: text }: Remedy): Plain[] {
  if (text === undefined) return [];
  const lines = text.trimEnd().split("\n");
  const block: Plain = { kind: "preformatted", language: kind === "repair-state" ? "sh" : "hcl", lines };
  if (lines.every((each) => inertPreformatted(each) === each)) return [block];
  const caveat = line`Some characters above are escaped. Copy the exact text from ${code("--format json")}.`;
  return [block, paragraph(caveat)];
}

/** The best remedy of each change, and the others. One that several changes share is given once. */
export function remedies(changes: readonly ChangeReport[], place: ShowPlace): { best: Plain[]; others: Plain[] } {
  const ranked = changes.flatMap((change) => change.remedies.map((remedy, index) => ({ remedy, isBest: index === 0 })));
  const given = uniqueBy(ranked, ({ remedy }) => remedy.summary + (remedy.snippet ?? ""));
  const blocksOf = (best: boolean, label: string): Plain[] =>
    given
      .filter(({ isBest }) => isBest === best)
      .flatMap(({ remedy }) => {
        const lead = remedy.location ? line`${strong(label)}${at(place, remedy.location)}:` : strong(`${label}:`);
        return [paragraph(line`${lead} ${prose(remedy.summary)}`), ...snippet(remedy)];
      });
  return { best: blocksOf(true, "Fix"), others: blocksOf(false, "Or") };
}

/** For a place that is folded already, or that no loss is told in. */
export function bestRemedies(changes: readonly ChangeReport[], place: ShowPlace): Plain[] {
  return remedies(changes, place).best;
}
