import type { Scope } from "../scope.ts";
import { stringOf } from "../values/convert.ts";
import { isMapping, isSequence, type HclValue } from "../values/value.ts";
import { spendOnText, undecided } from "./define.ts";

const LINE_WIDTH = 80;
const MAX_KEY_BYTES = 128;
const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const LINE_BREAK = /[\n\r\x85\u2028\u2029]/;
const ESCAPES = new Map(
  Array.from('\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029', (character, at) => [character, '0abtnvfre"\\NLP'.charAt(at)]),
);

function escaped(character: string): string {
  const short = ESCAPES.get(character);
  if (short !== undefined) return `\\${short}`;
  if (!UNPRINTABLE.test(character)) return character;
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  const [letter, digits] = hex.length <= 2 ? ["x", 2] : hex.length <= 4 ? ["u", 4] : ["U", 8];
  return `\\${letter}${hex.padStart(digits, "0")}`;
}

/** Writes the very bytes that Terraform's emitter writes, which no JavaScript library does. */
class Emitter {
  text = "";
  #column = 0;

  constructor(private readonly scope: Scope) {}

  #write(part: string): void {
    this.text += part;
    this.#column += Array.from(part).length;
  }

  #break(): void {
    this.text += "\n";
    this.#column = 0;
  }

  newLine(indent: number): void {
    spendOnText(this.scope, indent);
    if (this.#column > 0) this.#break();
    this.#write(" ".repeat(indent));
  }

  #quoted(text: string, foldedIndent?: number): void {
    // After a byte order mark at the start, Terraform escapes every character.
    if (text.startsWith("\ufeff")) undecided();
    const characters = Array.from(text);
    this.#write('"');
    characters.forEach((character, at) => {
      const mayFold = character === " " && at > 0 && at < characters.length - 1 && characters[at - 1] !== " ";
      if (foldedIndent !== undefined && mayFold && this.#column > LINE_WIDTH) {
        this.newLine(foldedIndent);
        if (characters[at + 1] === " ") this.#write("\\");
      } else this.#write(escaped(character));
    });
    this.#write('"');
  }

  #string(text: string, indent: number): void {
    if (!text.includes("\n") || UNPRINTABLE.test(text) || / (?:\n|$)/.test(text)) {
      this.#quoted(text, indent);
      return;
    }
    if (/[\u2028\u2029]/.test(text)) undecided();
    const chomping = !text.endsWith("\n") ? "-" : text === "\n" || text.endsWith("\n\n") ? "+" : "";
    this.#write(`|${/^[ \n]/.test(text) ? "2" : ""}${chomping}`);
    for (const line of text.split("\n")) {
      this.#break();
      if (line === "") continue;
      this.newLine(indent);
      this.#write(line);
    }
  }

  #entry(name: string, value: HclValue, indent: number): void {
    if (LINE_BREAK.test(name) || Buffer.byteLength(name) > MAX_KEY_BYTES) undecided();
    this.#quoted(name);
    this.#write(":");
    const isBlock = (isSequence(value) || isMapping(value)) && value.size > 1;
    const inner = isSequence(value) ? indent : indent + 2;
    if (isBlock) this.newLine(inner);
    else this.#write(" ");
    this.value(value, inner);
  }

  value(value: HclValue, indent: number): void {
    if (isSequence(value)) {
      if (value.elements.length === 0) this.#write("[]");
      value.elements.forEach((element, at) => {
        if (at > 0) this.newLine(indent);
        this.#write("- ");
        this.value(element, indent + 2);
      });
    } else if (isMapping(value)) {
      if (value.attributes.size === 0) this.#write("{}");
      [...value.attributes].forEach(([name, attribute], at) => {
        if (at > 0) this.newLine(indent);
        this.#entry(name, attribute, indent);
      });
    } else if (value.kind === "string") this.#string(value.value, Math.max(2, indent));
    else this.#write(value.kind === "null" ? "null" : stringOf(value));
  }
}

export function toYaml(value: HclValue, scope: Scope): string {
  const emitter = new Emitter(scope);
  emitter.value(value, 0);
  emitter.newLine(0);
  return ["null", "number", "bool"].includes(value.kind) ? `${emitter.text}...\n` : emitter.text;
}
