import { groupBy, unique } from "../common/collections.ts";
import { NOTE, ORIGIN_NOTE } from "../messages/comment.ts";
import type { Message } from "../messages/message.ts";
import type { ChangeReport, DifferenceReport, ValueReport } from "../report/schema.ts";
import { plain, type Row } from "./blocks.ts";

/** Values as the rows of a diff, in Terraform's notation. */

/** Two values that are longer together stand one above the other. */
const MAX_PAIR_LENGTH = 90;
/** With nothing to compare it to, the start of a longer old value tells nothing. */
const MAX_OLD_LENGTH = 60;

export const SIGNS: Record<ChangeReport["action"], Row["sign"]> = {
  create: "+",
  update: "~",
  replace: "-/+",
  delete: "-",
  forget: " ",
  move: " ",
  import: " ",
  unknown: "~",
};

/** A message is formatted, and a string stands as it is. */
export function notes(...all: (Message | string | false | undefined)[]): string {
  return unique(all.flatMap((one) => (one ? [typeof one === "string" ? one : plain(one)] : []))).join("; ");
}

export const remark = (words: Message | string): Row => ({ sign: "#", depth: 1, text: plain(words) });

const assigned = (path: string, value: string): string => (path === "" ? value : `${path} = ${value}`);

export function valueRows(sign: Row["sign"], values: readonly ValueReport[] = []): Row[] {
  return values.flatMap(({ path, value, lines }): Row[] => [
    { sign, depth: 1, text: lines ? assigned(path, "") : assigned(path, value) },
    ...(lines ?? []).map((text): Row => ({ sign, depth: 2, text })),
  ]);
}

export function verdictNote({ verdict, confidence }: Pick<ChangeReport, "verdict" | "confidence">): Message | false {
  if (verdict === "real") return confidence === "low" && NOTE.unsure;
  return confidence === "low" ? NOTE.probablySpurious : NOTE.spurious;
}

/** What a difference belongs to. Its verdict goes without saying. */
export type Owner = Pick<ChangeReport, "verdict" | "weakens">;

function noteOn(one: DifferenceReport, { verdict, weakens = [] }: Owner): string {
  return notes(
    one.forcesReplacement && NOTE.forces,
    weakens.some(({ path }) => path === one.path) && NOTE.weakens,
    (one.verdict !== verdict || one.verdict === "real") && verdictNote(one),
    one.verdict === "real" && verdict !== "real" && NOTE.real,
    Boolean(one.upstream?.length) && NOTE.from({ addresses: one.upstream ?? [] }),
    one.origin && ORIGIN_NOTE[one.origin],
  );
}

function rowsOf(one: DifferenceReport, owner: Owner): Row[] {
  const { path, label = path, before, after, kind, lines, unknown } = one;
  const row = (sign: Row["sign"], text: string, note = noteOn(one, owner)): Row => ({ sign, depth: 1, text, note });
  if (lines) {
    const inner = lines.map((line): Row => {
      const [sign] = line;
      return { sign: sign === "+" || sign === "-" ? sign : " ", depth: 2, text: line.replace(/^[-+ ] ?/, "") };
    });
    return [row(kind === undefined ? "~" : kind === "added" ? "+" : "-", label), ...inner];
  }
  if (before === undefined && after === undefined) return [row("~", label)];
  const [old, fresh] = [before ?? "?", after ?? "?"];
  if (kind) {
    // An element of a list has the label of the whole list, so `=` would read as if it were the only one.
    const value = kind === "added" ? fresh : old;
    const isElement = /\[\d+\]$/.test(path) && !label.endsWith("]");
    return [row(kind === "added" ? "+" : "-", isElement ? `${label}: ${value}` : assigned(label, value))];
  }
  if (unknown && (before === undefined || old.length > MAX_OLD_LENGTH)) return [row("~", assigned(label, fresh))];
  const pair = assigned(label, `${old} -> ${fresh}`);
  if (pair.length <= MAX_PAIR_LENGTH || unknown) return [row("~", pair)];
  return [row("-", assigned(label, old), ""), row("+", assigned(label, fresh))];
}

/** The rows of each difference. Those in one statement of a policy stay together, below what that statement is about. */
export function differenceRows(differences: readonly DifferenceReport[], owner: Owner): Row[][] {
  const statementOf = (one: DifferenceReport): unknown =>
    one.context === undefined ? one : `${one.label?.replace(/(?<=\])\.[^\]]*$/, "") ?? ""} ${one.context}`;
  return [...groupBy(differences, statementOf).values()].map((group) => [
    ...(group[0]?.context === undefined ? [] : [remark(group[0].context)]),
    ...group
      .toSorted((a, b) => Number(b.kind === "removed") - Number(a.kind === "removed"))
      .flatMap((one) => rowsOf(one, owner)),
  ]);
}
