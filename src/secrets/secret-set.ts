import { cached } from "../common/collections.ts";
import { inAnyDecoding, type Decoder } from "./decodings.ts";

/** A shorter secret is found only as a whole value, or it would hide nearly everything. */
const MIN_PART_LENGTH = 4;
/** A shorter secret is found only between word boundaries. */
const MIN_INFIX_LENGTH = 8;
const MAX_START_LENGTH = 1024;

const isWordCharacter = (character: string | undefined): boolean =>
  character !== undefined && /[A-Za-z\d]/.test(character);

/** A hash of the last MIN_PART_LENGTH characters, which rules out most positions without cutting the text. */
const roll = (hash: number, code: number): number => ((hash << 4) ^ code) & 0xffff;

/** The secret values of a plan, and a search for them that takes one pass over a text however many there are. */
export class SecretSet {
  readonly #values = new Set<string>();
  /**
   * Each secret's starts of 4, 8, 16 and more characters, with its length under the longest. Tokens and keys often
   * start alike, so under a short start alone there would be thousands of lengths to try.
   */
  readonly #lengthsByStart = new Map<string, number[]>();
  readonly #startHashes = new Uint8Array(0x10000);

  add(secret: string): void {
    if (secret.trim() === "" || this.#values.has(secret)) return;
    this.#values.add(secret);
    if (secret.length < MIN_PART_LENGTH) return;
    let hash = 0;
    for (let at = 0; at < MIN_PART_LENGTH; at++) hash = roll(hash, secret.charCodeAt(at));
    this.#startHashes[hash] = 1;
    let lengths: number[] = [];
    for (let size = MIN_PART_LENGTH; size <= Math.min(secret.length, MAX_START_LENGTH); size *= 2)
      lengths = cached(this.#lengthsByStart, secret.slice(0, size), (): number[] => []);
    if (!lengths.includes(secret.length)) lengths.push(secret.length);
  }

  only(isKept: (secret: string) => boolean): SecretSet {
    const kept = new SecretSet();
    for (const secret of this.#values) if (isKept(secret)) kept.add(secret);
    return kept;
  }

  has(text: string): boolean {
    return this.#values.has(text);
  }

  /** Whether the text is a secret or holds one of at least `shortest` characters, as it is or encoded. */
  isIn(text: string, shortest = MIN_PART_LENGTH, decoder?: Decoder): boolean {
    const holds = (reading: string): boolean => this.has(reading) || this.#search(reading, shortest, () => true);
    return this.#values.size > 0 && inAnyDecoding(text, holds, decoder);
  }

  /** Replaces each secret that stands in the text as it is. Those that overlap are replaced as one. */
  replaceIn(text: string, replace: (secret: string) => string): string {
    const spans: { from: number; to: number }[] = [];
    this.#search(text, MIN_PART_LENGTH, (from, to) => {
      const last = spans.at(-1);
      if (last && from < last.to) last.to = Math.max(last.to, to);
      else spans.push({ from, to });
      return false;
    });
    const pieces = spans.map(
      ({ from, to }, index) => text.slice(spans[index - 1]?.to ?? 0, from) + replace(text.slice(from, to)),
    );
    return pieces.join("") + text.slice(spans.at(-1)?.to ?? 0);
  }

  /** Tells `isEnough` where each secret stands, until it says yes. */
  #search(text: string, shortest: number, isEnough: (from: number, to: number) => boolean): boolean {
    let hash = 0;
    for (let end = 1; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      const at = end - MIN_PART_LENGTH;
      const length = at >= 0 && this.#startHashes[hash] === 1 ? this.#longestAt(text, at, shortest) : 0;
      if (length > 0 && isEnough(at, at + length)) return true;
    }
    return false;
  }

  #longestAt(text: string, at: number, shortest: number): number {
    let longest = 0;
    for (let size = MIN_PART_LENGTH; at + size <= text.length; size *= 2) {
      const lengths = this.#lengthsByStart.get(text.slice(at, at + size));
      if (lengths === undefined) break;
      for (const length of lengths) {
        if (length < shortest || at + length > text.length || !this.#values.has(text.slice(at, at + length))) continue;
        if (length >= MIN_INFIX_LENGTH || !(isWordCharacter(text[at - 1]) || isWordCharacter(text[at + length])))
          longest = Math.max(longest, length);
      }
    }
    return longest;
  }
}
