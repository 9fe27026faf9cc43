import { cached, uniqueBy } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ChangeReport, RemedyReport } from "../../report/schema.ts";
import { code, firstUnfolded, fold, join, line, paragraph, prose, strong, type Line, type Plain } from "../blocks.ts";
import { escapePreformatted } from "../escape.ts";
import { at, type ShowPlace } from "../place.ts";
import { counted, nameOf } from "../words.ts";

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

function snippet({ kind, snippet: text }: RemedyReport): Plain[] {
  if (text === undefined) return [];
  const lines = text.trimEnd().split("\n");
  const block: Plain = { kind: "preformatted", language: kind === "repair-state" ? "sh" : "hcl", lines };
  if (lines.every((each) => escapePreformatted(each) === each)) return [block];
  const caveat = line`Some characters above are escaped. Copy the exact text from ${code("--format json")}.`;
  return [block, paragraph(caveat)];
}

const MAX_LINES_UNFOLDED = 15;

/** A long snippet would fill the first screen. */
function foldedIfLong(block: Plain): Plain[] {
  if (block.kind !== "preformatted") return [block];
  if (block.language === "sh") return fold("The command to paste", [block]);
  return block.lines.length > MAX_LINES_UNFOLDED ? fold("The text to paste", [block]) : [block];
}

const textOf = ({ summary, snippet: text }: RemedyReport): string => summary + (text ?? "");
/** The same edit of the configuration may be due in many places, but a snippet with addresses is applied once. */
const namesItsTargets = ({ kind, snippet: text }: RemedyReport): boolean =>
  text !== undefined && (kind === "moved" || kind === "repair-state");

/** A saved report may hold anything as an address, and this line is pasted into a shell. */
function fixCommand({ kind, fix }: RemedyReport): string | undefined {
  if (fix === undefined || !/^(\w[\w.-]*)?$/.test(fix.address ?? "")) return undefined;
  const named = fix.address && `${kind === "ignore-changes" ? "--ignore-changes" : "--address"} ${fix.address} `;
  return `plansift fix ${kind === "repair-state" ? "--state " : ""}${named ?? ""}tfplan`;
}

const SAVE_A_PLAN = line`It needs the plansift CLI, and a plan that you have saved with ${code("-out=tfplan")}.`;

/** More fixes than this are folded. */
const MAX_FIXES = 3;
const JOINED = "Add these blocks to the root module, so that Terraform keeps what it has at the new addresses.";

interface Given {
  readonly change: ChangeReport;
  readonly remedy: RemedyReport;
}

/** The `moved` blocks of several renames are one thing to paste. */
function joined(given: readonly Given[]): Given[] {
  const [first, ...rest] = given.filter(({ remedy }) => remedy.joins);
  if (first === undefined || rest.length === 0) return [...given];
  const snippet = [first, ...rest].map(({ remedy }) => remedy.snippet).join("\n");
  const isProven = [first, ...rest].every(({ remedy }) => remedy.fix && remedy.fix.address === undefined);
  const remedy = { kind: first.remedy.kind, summary: JOINED, snippet, ...(isProven && { fix: {} }) };
  return [{ change: first.change, remedy }, ...given.filter((one) => !one.remedy.joins)];
}

/**
 * The best remedy of each change, and the others. One that several changes share is given once.
 * `told` holds the snippets that earlier findings show, each with the change that it was given for.
 */
export function remedies(
  changes: readonly ChangeReport[],
  place: ShowPlace,
  told = new Map<string, ChangeReport>(),
): { best: Plain[]; others: Plain[] } {
  const ranked = changes.flatMap((change) =>
    change.remedies.map((remedy, index) => ({ change, remedy, isBest: index === 0 })),
  );
  const given = uniqueBy(ranked, ({ remedy }) => textOf(remedy));
  const entriesOf = (best: boolean, label: string): Plain[][] =>
    joined(given.filter(({ isBest }) => isBest === best)).map(({ change, remedy }) => {
      const first = namesItsTargets(remedy) ? cached(told, textOf(remedy), () => change) : change;
      if (first !== change)
        return [paragraph(line`${strong(`${label}:`)} The fix for ${code(nameOf(first))} covers this one too.`)];
      const lead = remedy.location ? line`${strong(label)}${at(place, remedy.location)}:` : strong(`${label}:`);
      const command = fixCommand(remedy);
      const how: Plain[] =
        command && remedy.kind === "repair-state"
          ? [{ kind: "preformatted", language: "sh", lines: [command] }, paragraph(SAVE_A_PLAN)]
          : [
              ...snippet(remedy).flatMap(foldedIfLong),
              ...(command ? [paragraph(line`${code(command)} does this for you.`)] : []),
            ];
      return [paragraph(line`${lead} ${prose(remedy.summary)}`), ...how];
    });
  return {
    best: firstUnfolded(entriesOf(true, "Fix"), MAX_FIXES, (count) => counted(count, "more fix")),
    others: firstUnfolded(entriesOf(false, "Or"), 0, () => "Other ways to fix it"),
  };
}

/** For a place that no loss is told in. */
export function bestRemedies(changes: readonly ChangeReport[], place: ShowPlace): Plain[] {
  return remedies(changes, place).best;
}
