import { code } from "../messages/prose.ts";
import { merged, type Line, type Span } from "./blocks.ts";
import { visible, withoutCommands } from "./escape.ts";

/**
 * GitHub finds mentions, references and emoji in the rendered text, after escapes and entities are resolved, so only
 * a code span stops them. Hence a word stays text only if it is plainly a word or a number.
 */
const OPENING = `[("'“‘]*`;
const WORD = String.raw`\p{L}+(?:['’/-]\p{L}+)*|\p{Lu}\p{L}*\d{1,3}(?:['’]s)?|\d+(?:[.,]\d+)*%?|[→·—–…]`;
const CLOSING = `[)"'”’.,;:?!]*`;
const PLAIN_WORD = new RegExp(`^(?:${OPENING}(?:${WORD})|\\(*)${CLOSING}$`, "u");
const MAX_WORD_LENGTH = 40;
const LINKS_ITSELF = /\b[\da-f]{7,}\b|www\.|::/i;

function isPlain(word: string): boolean {
  return word.length <= MAX_WORD_LENGTH && PLAIN_WORD.test(word) && !LINKS_ITSELF.test(word);
}

function quarantined(span: Span): Span[] {
  const text = visible(span.text);
  if (span.style === "code" || span.href !== undefined) return [{ ...span, text }];
  return text
    .split(/( +)/)
    .map((word) => (word.startsWith(" ") ? " " : word))
    .map((word) => ({ style: word === " " || isPlain(word) ? span.style : "code", text: word }));
}

const linked = (label: string, url: string): string =>
  `[${label}](<${url.replace(/[^\w:/.%~#-]/g, encodeURIComponent)}>)`;

function written({ style, text, href }: Span): string {
  const label = style === "code" ? code(withoutCommands(text)) : text;
  if (href !== undefined) return linked(label, href);
  // Bold does not start or end at a space.
  return style === "strong" ? text.replace(/[^ ](?:.*[^ ])?/, "**$&**") : label;
}

/** One line of Markdown that opens no block and holds no markup but code spans, bold and our own links. */
export function inline(line: Line): string {
  return merged(merged(line).flatMap(quarantined))
    .map(written)
    .join("")
    .trim()
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** A pipe ends a cell even in a code span. Parsers disagree on one after a backslash, so that is spelled out. */
export function inlineCell(line: Line): string {
  return inline(line).replace(/\\?\|/g, (pipe) => (pipe === "|" ? "\\|" : "\\\\u007c"));
}

/** The same inside `<summary>`, where only HTML counts. */
export function inlineHtml(line: Line): string {
  const spans = merged(merged(line).flatMap(quarantined)).map(({ style, text }) => {
    const escaped = withoutCommands(text).replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return style === "code" || style === "strong" ? `<${style}>${escaped}</${style}>` : escaped;
  });
  return spans.join("").trim();
}
