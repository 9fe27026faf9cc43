import { cached } from "../collections.ts";

/** `a_{b,c}` stands for `a_b` and `a_c`. */
export function alternatives(pattern: string): string[] {
  const [, head, choices, tail] = /^([^{]*)\{([^}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined) return [pattern];
  return choices.split(",").flatMap((choice) => alternatives(`${head ?? ""}${choice}${tail ?? ""}`));
}

/** Whether the text fits a pattern in which `*` stands for any run of characters and nothing else is special. */
export function matchesStars(pattern: string, text: string): boolean {
  if (!pattern.includes("*")) return pattern === text;
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop() ?? "";
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - last.length;
}

/** A quick test by the start that all of a pattern's alternatives share, which spares expanding most patterns. */
export function mayMatch(pattern: string, text: string): boolean {
  const open = pattern.search(/[{*]/);
  return open < 0 ? pattern === text : text.startsWith(pattern.slice(0, open));
}

const expanded = new Map<string, string[]>();

/** Matches with braces and stars. A star does not reach into a document, whose start is written `>`. */
export function matches(pattern: string, text: string): boolean {
  const inDocument = text.includes(">");
  return cached(expanded, pattern, () => alternatives(pattern)).some(
    (one) => one.includes(">") === inDocument && matchesStars(one, text),
  );
}
