import { segments } from "../messages/prose.ts";

/**
 * What a report says, before it has a format. Nothing here is escaped: each writer makes every span inert, whoever
 * wrote it, so a section cannot forget to.
 */

export interface Span {
  readonly style: "text" | "code" | "strong" | "link" | "mark";
  /** For a link, the address of the run's page. For a mark, its name. */
  readonly text: string;
  /** On code: the page of that line of the source. */
  readonly href?: string;
  /** Part of a before and after, which a report that is too large can do without. */
  readonly value?: true;
}

export type Line = readonly Span[];
export type Cell = readonly Line[];
export type Tone = "danger" | "warning" | "note" | "good";

/** A block that may stand inside a fold. */
export type Plain =
  | { readonly kind: "heading"; readonly line: Line }
  | { readonly kind: "paragraph"; readonly line: Line }
  | { readonly kind: "list"; readonly items: readonly Line[] }
  | { readonly kind: "names"; readonly items: readonly Line[] }
  | { readonly kind: "approval"; readonly line: Line; readonly fingerprints: readonly string[] }
  /** `figures`: the cells between the first and the last are counts. */
  | {
      readonly kind: "table";
      readonly columns: readonly string[];
      readonly rows: readonly (readonly Cell[])[];
      readonly figures?: true;
    }
  | { readonly kind: "preformatted"; readonly language: Language; readonly lines: readonly string[] }
  /** Things of one kind, which are kept or left out one by one. */
  | { readonly kind: "entries"; readonly entries: readonly (readonly Plain[])[] }
  /** `values`: it holds only the values of what its summary names. */
  | {
      readonly kind: "fold";
      readonly summary: Line;
      readonly open?: boolean;
      readonly values?: true;
      readonly blocks: readonly Plain[];
    };

type Language = "text" | "hcl" | "sh" | "diff" | "values";

export type Block =
  | Plain
  | { readonly kind: "headline"; readonly tone: Tone; readonly line: Line }
  | { readonly kind: "alert"; readonly tone: Exclude<Tone, "good">; readonly items: readonly Line[] };

export const mark = (name: Tone | "access"): Line => [{ style: "mark", text: name }];
export const code = (text: string): Line => [{ style: "code", text }];
export const strong = (text: string): Line => [{ style: "strong", text }];
export const link = (url: string): Line => [{ style: "link", text: url }];

export const approvalLine = (fingerprints: readonly string[]): string => `/plansift approve ${fingerprints.join(" ")}`;

export function prose(text: string): Line {
  return segments(text).map((segment) => ({ style: segment.code ? "code" : "text", text: segment.text }));
}

function append(spans: Span[], part: Line | string): void {
  if (typeof part === "string") spans.push({ style: "text", text: part });
  else for (const span of part) spans.push(span);
}

function spansOf(part: Line | string): Line {
  return typeof part === "string" ? [{ style: "text", text: part }] : part;
}

/** A template tag: line`${code(address)} is replaced.` */
export function line(texts: TemplateStringsArray, ...parts: (Line | string)[]): Line {
  const spans: Span[] = [];
  texts.forEach((text, index) => {
    append(spans, text);
    append(spans, parts[index] ?? "");
  });
  return spans;
}

/** Joins the parts that are not empty. */
export function join(parts: readonly (Line | string)[], separator = " "): Line {
  const spans: Span[] = [];
  for (const part of parts) {
    if (part.length === 0) continue;
    if (spans.length > 0) append(spans, separator);
    append(spans, part);
  }
  return spans;
}

/** Neighbours of one style become one span, so that a writer sees whatever they spell together. */
export function merged(spans: Line): Line {
  const result: { style: Span["style"]; text: string; href?: string | undefined }[] = [];
  for (const span of spans) {
    if (span.text === "") continue;
    const last = result.at(-1);
    if (last?.style === span.style && span.style !== "mark" && last.href === span.href) last.text += span.text;
    else result.push({ style: span.style, text: span.text, href: span.href });
  }
  return result;
}

export const heading = (text: Line | string): Plain => ({ kind: "heading", line: spansOf(text) });
export const paragraph = (text: Line | string): Plain => ({ kind: "paragraph", line: spansOf(text) });

/** Nothing, one paragraph or a list, by the number of items. */
export function points(items: readonly Line[]): Plain[] {
  return items.length > 1 ? [{ kind: "list", items }] : items.map(paragraph);
}

/** Nothing, if there are no rows. */
export function table(columns: readonly string[], rows: readonly (readonly Cell[])[]): Plain[] {
  return rows.length > 0 ? [{ kind: "table", columns, rows }] : [];
}

/** Nothing, if there is nothing to fold. */
export function fold(summary: Line | string, blocks: readonly Plain[]): Plain[] {
  return blocks.length > 0 ? [{ kind: "fold", summary: spansOf(summary), blocks }] : [];
}

/** The first few, and the rest in a fold. `more` names the rest by their number. */
export function firstUnfolded(entries: readonly Plain[][], most: number, more: (count: number) => string): Plain[] {
  const all = (some: readonly Plain[][]): Plain[] => (some.length > 0 ? [{ kind: "entries", entries: some }] : []);
  return [...all(entries.slice(0, most)), ...fold(more(entries.length - most), all(entries.slice(most)))];
}
