import { kindOfName, PRIVATE_KEY } from "../secrets/names.ts";
import { SecretSet } from "../secrets/secret-set.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { HIDDEN } from "./redactor.ts";

/** A longer text that holds a secret is hidden whole. */
const MAX_SEARCHED_LENGTH = 1_000_000;
const MIN_WORD_LENGTH = 6;

const indentOf = (line: string): number => line.length - line.trimStart().length;
/** A line of wrapped base64 may hold just a part of a secret, which no search finds. */
const mayBeEncoded = (line: string): boolean =>
  /^[A-Za-z\d+/=_-]{16,}$|^[A-Za-z\d+/]+=$/.test(line.trim().replace(/(?<!=)=+$/, "="));
/** Whether the value on a line may go on in the next: an open quote, a backslash or a here-document. */
const runsOn = (line: string): boolean =>
  /<<|[\\([{]\s*$/.test(line) || [/"/g, /'/g].some((quote) => (line.match(quote)?.length ?? 0) % 2 === 1);

/** The start of an assignment to a secret's name, or else the indent. */
function leadOf(line: string): string {
  const [lead = "", name = ""] = /^[ \t]{0,40}(?:export |- )?([\w.-]{1,80}) ?[=:] ?/.exec(line) ?? [];
  return kindOfName(name) === "secret" ? lead : line.slice(0, indentOf(line));
}

export const hiddenLine = (line: string): string => leadOf(line) + HIDDEN;

/** A text's lines, each with its secret parts hidden. Undefined if they cannot be told from the rest. */
export function shownLines(secrets: Secrets, text: string): string[] | undefined {
  if (!secrets.inText(text)) return text.split("\n");
  if (text.length > MAX_SEARCHED_LENGTH || secrets.isOne(text) || PRIVATE_KEY.test(text)) return undefined;
  const lines = secrets.replaceIn(text, (secret) => secret.replace(/.+/g, HIDDEN)).split("\n");
  // A credential that only its form gives away may be used again further on.
  const words = new SecretSet();
  for (const line of lines.filter((one) => secrets.inText(one)))
    for (const word of line.slice(leadOf(line).length).split(/[\s"'`;,@:=&/()]+/))
      if (word.length >= MIN_WORD_LENGTH && !HIDDEN.includes(word)) words.add(word);

  let hiddenAbove = Infinity;
  const shown = lines.map((line) => {
    if (indentOf(line) > hiddenAbove || line.trim() === "") return line.trim() && hiddenLine(line);
    const isSecret = secrets.inText(line);
    hiddenAbove = !isSecret ? Infinity : runsOn(line) ? -1 : indentOf(line);
    return isSecret || mayBeEncoded(line) || words.isIn(line) ? hiddenLine(line) : line;
  });
  const isExplained = shown.some((line) => line.includes(HIDDEN));
  return isExplained && !secrets.isCopiedIn(shown.join("\n")) ? shown : undefined;
}
