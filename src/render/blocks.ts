import { format, type Message } from "../messages/message.ts";
import { segments } from "../messages/prose.ts";

/**
 * What a report says, before it has a format. Nothing here is escaped: each writer escapes every span, whoever wrote
 * it, so a section cannot forget to.
 */

export interface Span {
  readonly style: "text" | "code" | "strong";
  readonly text: string;
  readonly href?: string | undefined;
}

export type Line = readonly Span[];
export type Tone = "danger" | "warning" | "note" | "good";

/** A line of a diff. Its sign and depth are ours, and only `text` and `note` can come from a plan. */
export interface Row {
  /** Terraform's own, or `#` for a sentence. */
  readonly sign: "+" | "-" | "~" | "-/+" | " " | "#";
  /** 0 for a resource, 1 for an attribute, 2 for a line of its value. */
  readonly depth: 0 | 1 | 2;
  readonly text: string;
  readonly note?: string;
}

export type Block =
  | { readonly kind: "headline"; readonly tone: Tone; readonly line: Line }
  | { readonly kind: "heading" | "paragraph"; readonly line: Line }
  | { readonly kind: "list"; readonly items: readonly Line[] }
  | { readonly kind: "alert"; readonly tone: Exclude<Tone, "good">; readonly items: readonly Line[] }
  /** The first row names the columns. */
  | { readonly kind: "table"; readonly rows: readonly (readonly Line[])[] }
  | { readonly kind: "diff"; readonly entries: readonly (readonly Row[])[] }
  | { readonly kind: "snippet"; readonly language: "hcl" | "sh"; readonly lines: readonly string[] }
  /** Its blocks make sense without its summary. If they are `optional`, they go first when room is short. */
  | { readonly kind: "fold"; readonly summary: Line; readonly optional?: boolean; readonly blocks: readonly Block[] };

export const code = (text: string): Line => [{ style: "code", text }];
export const text = (words: string): Line => [{ style: "text", text: words }];

/** A message, or prose of the report. */
export function prose(words: Message | string): Line {
  const parts = segments(typeof words === "string" ? words : format(words));
  return parts.map((part) => ({ style: part.code ? "code" : "text", text: part.text }));
}

export const plain = (words: Message | string): string => prose(words).reduce((all, span) => all + span.text, "");

export const strong = (message: Message): Line =>
  prose(message).map((span) => (span.style === "text" ? { ...span, style: "strong" } : span));

/** Joins the lines that are not empty. */
export function join(lines: readonly Line[], separator = " "): Line {
  return lines.filter((line) => line.length > 0).flatMap((line, at) => (at > 0 ? [...text(separator), ...line] : line));
}

/** Neighbours of one style become one span, so that a writer sees whatever they spell together. */
export function merged(spans: Line): Line {
  const result: Span[] = [];
  for (const span of spans.filter((one) => one.text !== "")) {
    const last = result.at(-1);
    if (last?.style === span.style && last.href === span.href)
      result.splice(-1, 1, { ...last, text: last.text + span.text });
    else result.push(span);
  }
  return result;
}

// Each of these gives no block where it has no content.

export function paragraph(...lines: Line[]): Block[] {
  const line = join(lines);
  return line.length > 0 ? [{ kind: "paragraph", line }] : [];
}

export const list = (items: readonly Line[]): Block[] =>
  items.length > 1 ? [{ kind: "list", items }] : paragraph(...items);

export function alert(tone: Exclude<Tone, "good">, lines: readonly Line[]): Block[] {
  const items = lines.filter((line) => line.length > 0);
  return items.length > 0 ? [{ kind: "alert", tone, items }] : [];
}

export const diff = (entries: readonly (readonly Row[])[]): Block[] =>
  entries.length > 0 ? [{ kind: "diff", entries }] : [];

export const fold = (summary: Message, blocks: readonly Block[], optional = false): Block[] =>
  blocks.length > 0 ? [{ kind: "fold", summary: prose(summary), optional, blocks }] : [];
