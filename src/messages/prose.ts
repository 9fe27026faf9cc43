/**
 * Prose is a sentence of ours in which everything taken from a plan stands in a code span, delimited as in CommonMark.
 * Renderers split it again with `segments` and never pass it through.
 */

export interface Segment {
  readonly code: boolean;
  readonly text: string;
}

/** Wraps text in a code span that nothing inside it can close. */
export function code(text: string): string {
  if (text !== "" && !/`|^ | $/.test(text)) return `\`${text}\``;
  let longest = 0;
  for (const run of text.match(/`+/g) ?? []) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  const pad = text === "" || /^[` ]|[` ]$/.test(text) ? " " : "";
  return fence + pad + text + pad + fence;
}

/** "`a`, `b` and 3 more" */
export function codeList(texts: readonly string[], most = 3): string {
  const shown = texts.slice(0, most).map(code);
  if (texts.length > most) shown.push(`${texts.length - most} more`);
  const last = shown.pop() ?? "";
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : last;
}

/** Splits prose into text and code. From a span that is never closed on, everything is code. */
export function segments(prose: string): Segment[] {
  const found: Segment[] = [];
  let fence = "";
  let start = 0;
  for (let index = prose.indexOf("`"), end; index >= 0; index = prose.indexOf("`", end)) {
    for (end = index + 1; prose[end] === "`";) end++;
    const run = prose.slice(index, end);
    if (fence !== "" && run !== fence) continue;
    const text = prose.slice(start, index);
    const padded = fence !== "" && text.length > 1 && text.startsWith(" ") && text.endsWith(" ");
    found.push({ code: fence !== "", text: padded ? text.slice(1, -1) : text });
    fence = fence === "" ? run : "";
    start = index + run.length;
  }
  found.push({ code: fence !== "", text: prose.slice(start) });
  return found.filter((segment) => segment.text !== "");
}

/** With commas between thousands. `toLocaleString` would load the locale data, which takes longer than a small plan. */
export const number = (count: number): string => String(count).replace(/\B(?=(?:\d{3}){1,7}$)/g, ",");
