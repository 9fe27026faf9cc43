import { once } from "../common/collections.ts";
import { segments } from "../messages/prose.ts";

/** Characters that break a line, drive a terminal, reorder text or cannot be seen. */
export const hidden = once(
  () => new RegExp(String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]`, "gu"),
);

const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** The `\uXXXX` escapes of a character, as JSON reads them. */
export function unicodeEscape(character: string): string {
  return character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Hidden characters become escapes rather than vanish: one of them may be the very difference that is reported. */
export function visible(text: string): string {
  // Besides ASCII, these are the report's own.
  if (!/[^ -~…]/.test(text)) return text;
  return text.replace(hidden(), (character) => SHORT_ESCAPES[character] ?? unicodeEscape(character));
}

/** GitHub's runner obeys `::` after leading whitespace and `##[` anywhere in a line, and Azure's agent `##vso[`. */
export function withoutCommands(line: string): string {
  if (!/##|::/.test(line)) return line;
  return line.replace(/(##(?:vso)?)\[/gi, "$1\\[").replace(/^(\s*)::/, "$1\\::");
}

/** One log line with no workflow command, control or bidi character. */
export function escapeLine(text: string): string {
  return withoutCommands(visible(text));
}

/** Prose as one inert log line, without the delimiters of its code spans. */
export function plainProse(prose: string): string {
  const texts = segments(prose).map((segment) => segment.text);
  return escapeLine(texts.join(""));
}

/** One line of preformatted text. Bots and GitLab read a leading slash as a command, and GitLab `>>>` as a quote. */
export function escapePreformatted(line: string): string {
  if (!/[^ -~]|##|^ *[:/>]/.test(line)) return line;
  return withoutCommands(line.split("\t").map(visible).join("\t")).replace(/^(\s*)(\/|>>>)/, "$1\\$2");
}
