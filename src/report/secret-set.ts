import { cached } from "../collections.ts";
import { decodeBase64 } from "../plan/encoding.ts";

/** A shorter secret is found only as a whole value, or it would hide nearly everything. */
const SHORTEST_PART = 4;
/** A shorter secret is found only between word boundaries. */
const SHORTEST_INFIX = 8;
const MOST_DECODINGS = 3;

const isWordCharacter = (character: string | undefined): boolean =>
  character !== undefined && /[A-Za-z\d]/.test(character);

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** The text as it would read with one layer of escaping or encoding taken off. */
function decodings(text: string): string[] {
  if (text.length < 8 && !/[\\%+]/.test(text)) return [];
  const unescaped = text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, hex: string | undefined, character: string) =>
    hex === undefined ? (ESCAPES[character] ?? character) : String.fromCharCode(parseInt(hex, 16)),
  );
  const unquoted = text.replace(/(%[\da-f]{2}){1,4}/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
  const tokens = [text, ...(text.match(/[A-Za-z\d+/_-]{8,}/g) ?? [])];
  const decoded = [...new Set(tokens)].flatMap((token) => decodeBase64(token)?.toString() ?? []);
  return [unescaped, unquoted, text.includes("+") ? unquoted.replaceAll("+", " ") : text, ...decoded].filter(
    (one) => one !== text,
  );
}

/** The secret values of a plan, and a search for them that takes one pass over a text however many there are. */
export class SecretSet {
  readonly #values = new Set<string>();
  readonly #lengthsByStart = new Map<string, Set<number>>();

  add(secret: string): void {
    if (secret.trim() === "" || this.#values.has(secret)) return;
    this.#values.add(secret);
    if (secret.length < SHORTEST_PART) return;
    cached(this.#lengthsByStart, secret.slice(0, SHORTEST_PART), () => new Set<number>()).add(secret.length);
  }

  has(text: string): boolean {
    return this.#values.has(text);
  }

  /** Whether the text holds a secret of at least `shortest` characters, as it is or encoded. */
  isIn(text: string, shortest = SHORTEST_PART, decoded = 0): boolean {
    if (this.#values.size === 0) return false;
    if (this.#values.has(text) || this.#search(text, shortest)) return true;
    return decoded < MOST_DECODINGS && decodings(text).some((inner) => this.isIn(inner, shortest, decoded + 1));
  }

  #search(text: string, shortest: number): boolean {
    for (let at = 0; at + SHORTEST_PART <= text.length; at++) {
      const lengths = this.#lengthsByStart.get(text.slice(at, at + SHORTEST_PART));
      if (lengths === undefined) continue;
      for (const length of lengths) {
        if (length < shortest || at + length > text.length || !this.#values.has(text.slice(at, at + length))) continue;
        if (length >= SHORTEST_INFIX || !(isWordCharacter(text[at - 1]) || isWordCharacter(text[at + length])))
          return true;
      }
    }
    return false;
  }
}
