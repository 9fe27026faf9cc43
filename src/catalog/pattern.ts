import { cached, groupBy, unique } from "../common/collections.ts";

/** `a_{b,c}` stands for `a_b` and `a_c`. */
export function alternatives(pattern: string): string[] {
  const open = pattern.indexOf("{");
  const close = open < 0 ? -1 : pattern.indexOf("}", open);
  if (close < 0) return [pattern];
  const [head, tails] = [pattern.slice(0, open), alternatives(pattern.slice(close + 1))];
  const all: string[] = [];
  for (const choice of pattern.slice(open + 1, close).split(","))
    for (const tail of tails) all.push(head + choice + tail);
  return all;
}

/** Whether the text fits a pattern in which `*` stands for any run of characters and nothing else is special. */
export function matchesStars(pattern: string, text: string): boolean {
  const [from, to] = [pattern.indexOf("*"), pattern.lastIndexOf("*")];
  if (from < 0) return pattern === text;
  const [first, last] = [pattern.slice(0, from), pattern.slice(to + 1)];
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  const pieces = from === to ? [] : pattern.slice(from + 1, to).split("*");
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return at <= text.length - last.length;
}

const expanded = new Map<string, string[]>();
const expand = (pattern: string): string[] => cached(expanded, pattern, () => alternatives(pattern));

const fits = (one: string, text: string): boolean =>
  one.includes(">") === text.includes(">") && matchesStars(one, text);

/** Matches with braces and stars. A star does not reach into a document, whose start is written `>`. */
export function matches(pattern: string, text: string): boolean {
  return expand(pattern).some((one) => fits(one, text));
}

/** Finds the items whose pattern matches a text, in their order. Only those with a star have to be tried. */
export function indexBy<T>(items: readonly T[], patternOf: (item: T) => string): (text: string) => T[] {
  const all = items.flatMap((item, at) => expand(patternOf(item)).map((one) => ({ one, item, at })));
  const byName = groupBy(all, ({ one }) => (one.includes("*") ? undefined : one));
  return (text) => {
    const starred = byName.get(undefined)?.filter(({ one }) => fits(one, text)) ?? [];
    const found = [...(byName.get(text) ?? []), ...starred].sort((a, b) => a.at - b.at);
    return unique(found.map(({ item }) => item));
  };
}
