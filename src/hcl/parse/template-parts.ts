import { literal, type Expr } from "../hcl.ts";
import { ParseError, type Scanner } from "./scanner.ts";

/** A text is at most one line, as a strip marker reaches no further. */
export type Part =
  | { readonly kind: "text"; text: string }
  | { readonly kind: "value" | "if"; readonly expr: Expr }
  | { readonly kind: "for"; readonly names: readonly string[]; readonly expr: Expr }
  | { readonly kind: "else" | "endif" | "endfor" };

/** Go's white space, which is not quite JavaScript's. */
const SPACE = /\p{White_Space}/u;

export function leadingSpace(text: string): number {
  let count = 0;
  while (SPACE.test(text.charAt(count))) count++;
  return count;
}

export function withoutTrailingSpace(text: string): string {
  let end = text.length;
  while (SPACE.test(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Takes off the indentation that all lines of a `<<-` heredoc share. A blank line stays as it is. */
export function dedent(parts: readonly Part[]): void {
  const starts = parts.filter((part, index) => {
    const before = parts[index - 1];
    const isBlank = part.kind === "text" && part.text.endsWith("\n") && leadingSpace(part.text) === part.text.length;
    return !isBlank && (before === undefined || (before.kind === "text" && before.text.endsWith("\n")));
  });
  const shared = starts.reduce(
    (least, part) => Math.min(least, part.kind === "text" ? leadingSpace(part.text) : 0),
    Infinity,
  );
  for (const part of starts) if (part.kind === "text") part.text = part.text.slice(shared);
}

/** A template that is one interpolation and nothing else gives that value unconverted. */
export function joinParts(parts: readonly Part[], scanner: Scanner): Expr {
  if (parts.length === 1 && parts[0]?.kind === "value") return parts[0].expr;
  let at = 0;
  const take = (kind: Part["kind"]): boolean => parts[at]?.kind === kind && ++at > 0;

  function directive(part: Part & { expr: Expr }): Expr {
    scanner.deeper();
    const value = body();
    const otherwise = part.kind === "if" && take("else") ? body() : literal("");
    if (!take(part.kind === "for" ? "endfor" : "endif")) throw new ParseError();
    scanner.depth--;
    if (part.kind !== "for") return { kind: "operation", operator: "?", parts: [part.expr, value, otherwise] };
    const loop: Expr = { kind: "for", names: part.names, collection: part.expr, value, groups: false };
    return { kind: "operation", operator: "join", parts: [loop] };
  }

  /** Texts and values take turns, with a text at each end. */
  function body(): Expr {
    const joined: Expr[] = [];
    let text = "";
    for (let part = parts[at]; part && ("text" in part || "expr" in part); part = parts[at]) {
      at++;
      if (part.kind === "text") text += part.text;
      else {
        joined.push(literal(text), part.kind === "value" ? part.expr : directive(part));
        text = "";
      }
    }
    return joined.length === 0 ? literal(text) : { kind: "template", parts: [...joined, literal(text)] };
  }

  const whole = body();
  if (at < parts.length) throw new ParseError();
  return whole;
}
