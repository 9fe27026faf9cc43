import { groupBy } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ChangeReport, DifferenceReport } from "../../report/schema.ts";
import { code, fold, join, line, paragraph, points, prose, strong, type Line, type Plain } from "../blocks.ts";
import { asValue, bareReason, counted, differenceLine, distinct, placeLine } from "../words.ts";

/** One thing that is said of a change. Changes of which the same is said share it. */
export interface Statement {
  readonly line: Line;
  readonly diff?: readonly string[] | undefined;
  /** Folded below the entry. */
  readonly folded?: readonly Line[];
}

const MAX_ELEMENTS = 50;
/** A block that comes or goes is told on one line up to this length. */
const MAX_BLOCK_LENGTH = 160;
/** With nothing to compare it to, the start of a longer old value tells nothing. */
const MAX_OLD_LENGTH = 160;

const notCertain = (reason: Line): Line => join([strong("Not certain:"), reason]);

/** The reason, marked if it is only the likelier reading. */
export function reasonLine(item: Pick<ChangeReport, "reason" | "confidence"> & Partial<ChangeReport>): Line {
  const reason = bareReason({ reason: item.reason, differences: item.differences ?? [] });
  return item.confidence === "low" ? notCertain(reason) : reason;
}

/** The elements that one list gains and loses. */
function membership(group: readonly DifferenceReport[]): Line {
  const told = (kind: "added" | "removed", verb: string): Line => {
    const values = group.flatMap((one) =>
      one.kind === kind ? ((kind === "added" ? one.after : one.before) ?? []) : [],
    );
    return values.length > 0 ? line`${verb} ${prose(codeList(values, MAX_ELEMENTS))}` : [];
  };
  return join([told("added", "adds"), told("removed", "removes")], "; ");
}

function statementOf(group: readonly DifferenceReport[], verdict: string): Statement[] {
  const [first] = group;
  if (first === undefined) return [];
  const { lines, kind, upstream, forcesReplacement, before, after } = first;
  const place = placeLine(first);
  const colon = place.length > 0 ? ": " : "";
  let what = differenceLine(first);
  const inOneLine = kind && lines?.map((text) => text.slice(2)).join(", ");
  const isShort =
    inOneLine !== undefined && inOneLine.length <= MAX_BLOCK_LENGTH && !lines?.some((text) => text[2] === " ");
  if (isShort) what = line`${place} is ${kind ?? ""}${asValue(line`: ${code(inOneLine)}`)}`;
  else if (lines) what = line`${place}${kind ? ` is ${kind}` : ""}`;
  else if (first.unknown && (before?.length ?? 0) > MAX_OLD_LENGTH) what = line`${place} is not known until the apply`;
  else if (kind && (before ?? after) !== undefined) what = line`${place}${asValue(line`${colon}${membership(group)}`)}`;
  const tags = distinct([
    forcesReplacement ? "forces replacement" : "",
    first.verdict === verdict ? "" : first.verdict,
    first.origin && `origin: ${first.origin}`,
  ]);
  const from = upstream?.length ? line`from ${prose(codeList(upstream))}` : "";
  return [
    { line: join([what, from, tags.length > 0 ? `(${tags.join(", ")})` : ""]), diff: isShort ? undefined : lines },
  ];
}

/** `verdict` goes without saying. A reason follows the first difference that it is about, if `explains` wants it. */
export function statementsOf(
  differences: readonly DifferenceReport[],
  verdict: string,
  explains: (difference: DifferenceReport) => boolean = ({ confidence }) => confidence === "low",
): Statement[] {
  const groups = groupBy(differences, (one) =>
    one.kind && one.label !== undefined && !one.lines
      ? JSON.stringify([one.label, one.verdict, one.forcesReplacement, one.origin])
      : one,
  );
  const said = new Set<string | undefined>([undefined]);
  return [...groups.values()].flatMap((group) => {
    const about = group.find((one) => explains(one) && !said.has(one.reason));
    said.add(about?.reason);
    const reason = about && (about.confidence === "low" ? notCertain : (text: Line) => text)(prose(about.reason ?? ""));
    return statementOf(group, verdict).map((one) => (reason ? { ...one, line: join([one.line, reason], " — ") } : one));
  });
}

/** Spurious differences in a real change are carried out too, so they are named, and their values are folded. */
export function ridersOf(differences: readonly DifferenceReport[]): Statement[] {
  const names = distinct(differences.map(({ path }) => path.replace(/(?<=.)[.[].*/s, "")));
  const text = line`and ${counted(differences.length, "spurious difference")} in ${prose(codeList(names, 10))}`;
  return differences.length > 0 ? [{ line: text, folded: differences.map(differenceLine) }] : [];
}

export function movedFrom({ previousAddress, imported, action }: ChangeReport): Line[] {
  return [
    ...(previousAddress === undefined ? [] : [line`Moved from ${code(previousAddress)}.`]),
    ...(imported && action !== "import" ? [line`It is imported first.`] : []),
  ];
}

/** A lead, with one short statement on its line, or else with all of them below. */
export function entryOf(lead: Line, statements: readonly Statement[], note: Line = []): Plain[] {
  const diffOf = ({ diff }: Statement): Plain[] =>
    diff ? [{ kind: "preformatted", language: "diff", lines: diff }] : [];
  const [only, second] = statements;
  const riders = fold("Its spurious differences", points(statements.flatMap(({ folded = [] }) => folded)));
  if (only && !second) return [paragraph(join([join([lead, only.line], ": "), note])), ...diffOf(only), ...riders];
  const items = statements.flatMap((one) => (one.diff ? [] : [one.line]));
  return [
    paragraph(join([lead, note])),
    ...(items.length > 0 ? [{ kind: "list", items } as const] : []),
    ...statements.flatMap((one) => (one.diff ? [paragraph(line`${one.line}:`), ...diffOf(one)] : [])),
    ...riders,
  ];
}
