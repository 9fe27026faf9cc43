import { codeList } from "../../report/prose.ts";
import type { ChangeReport, Remedy } from "../../report/schema.ts";
import { code, join, line, paragraph, prose, strong, type Line, type Plain } from "../blocks.ts";
import { inertPreformatted } from "../inert.ts";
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

/** The remedies of each change, best first. One that several changes share is given once. */
export function remedies(changes: readonly ChangeReport[]): Plain[] {
  const given = new Set<string>();
  return changes.flatMap((change) =>
    change.remedies.flatMap((remedy, index) => {
      const key = JSON.stringify([remedy.summary, remedy.snippet]);
      if (given.has(key)) return [];
      given.add(key);
      return [paragraph(line`${strong(index === 0 ? "Fix:" : "Or:")} ${prose(remedy.summary)}`), ...snippet(remedy)];
    }),
  );
}
