import { decodeBase64Text } from "../plan/encoding.ts";
import { PRIVATE_KEY, showsCredential } from "./names.ts";
import type { SecretSet } from "./secret-set.ts";

/** A text without its secret parts, and those parts. */
export interface SplitText {
  readonly rest: string;
  readonly parts: readonly string[];
}

/** No form of a credential takes this for a value. */
const GAP = "{ }";
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)([^\s/@]{1,500})(?=@)/g;

/** A short secret, or a plain word, from elsewhere in the plan may well stand in a name by chance. */
export const isDistinctive = (secret: string): boolean => secret.length >= 8 && !/^[a-z]{8,12}$/i.test(secret);

/**
 * Takes out each secret as narrowly as it can be found: by itself, else with its line, else with the whole text.
 * `own` are the secrets of the change that holds the text, and `others` the distinctive ones of its plan.
 */
export function splitSecrets(text: string, own: SecretSet, others: SecretSet): SplitText {
  const holdsSecret = (some: string): boolean => own.isIn(some) || others.isIn(some) || showsCredential(some);
  if (!holdsSecret(text)) return { rest: text, parts: [] };
  const whole = { rest: GAP, parts: [text] };
  const opened = decodeBase64Text(text) ?? text;
  if (own.has(text) || others.has(text) || PRIVATE_KEY.test(opened)) return whole;

  const parts: string[] = [];
  const take = (part: string): string => {
    parts.push(part);
    return GAP;
  };
  const rest = own
    .replaceIn(others.replaceIn(opened, take), take)
    .replace(URL_PASSWORD, (_, start: string, password: string) => start + take(password))
    .replace(/.+/g, (line) => (holdsSecret(line) ? take(line) : line));
  return parts.length === 0 || holdsSecret(rest) ? whole : { rest, parts };
}
