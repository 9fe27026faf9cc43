import { MAX_DOCUMENTS } from "../diff/diff.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import { isEmpty, isList, isObject, keyOf, UNKNOWN, type Maybe } from "../plan/value.ts";
import { isSecretByPlace, PLAIN, type Secrecy, type Secrets } from "../secrets/secrets.ts";
import { HIDDEN, isLong } from "./redactor.ts";
import { openDocument } from "./values.ts";
import { serializeMembers } from "./serialize.ts";

// Digests rest on this, so a change here makes every baseline with such a value look changed.

/** No form of a credential takes this for a value. */
const GAP = "{ }";
const KEY_BLOCK = /-----BEGIN [A-Z ]{0,40}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,60}-----|$)/g;
const AFTER_ITS_SIGN = /(:\/\/[^\s/:@]{0,200}:)([^\s/@]{1,500})(?=@)|\b((?:bearer|basic) )([\w.~+/=-]{16,})/gi;
const NAME = /(?<![\w-])[\w-]{2,80}(?![\w-])\\?["']?(?:[ \t]{0,20}[=:][ \t]{0,20}|(?<=(?:^| )--[\w-]{1,78}) )/g;
const WORD = /^(?:"[^"]*"|'[^']*'|[^\s;&]+)/;
const MIN_REUSED_LENGTH = 6;

/** After `password=` or `--password` the secret is one word. After `password:` it may be the rest of the line. */
function withoutAssigned(secrets: Secrets, line: string, take: (part: string) => string): string {
  let [rest, from] = ["", 0];
  for (const { 0: name, index } of line.matchAll(NAME)) {
    if (index < from || !secrets.inText(`${name.startsWith("--") ? "" : " "}${name}x`)) continue;
    const tail = line.slice(index + name.length);
    if (tail.startsWith(GAP)) continue;
    const part = (/^["']/.test(tail) || !/:|= /.test(name) ? WORD.exec(tail)?.[0] : undefined) ?? tail;
    rest += line.slice(from, index) + name + take(part);
    from = index + name.length + part.length;
  }
  return rest + line.slice(from);
}

/** A text with each secret cut out as narrowly as it can be found: by itself, else its word, its line or the whole. */
function withoutSecrets(secrets: Secrets, text: string): string {
  if (!secrets.inText(text)) return text;
  const taken = new Set<string>();
  const take = (part: string): string => {
    taken.add(part.replace(/^["']|["']$/g, ""));
    return GAP;
  };
  const orGap = (part: string): string => (secrets.inText(part) ? GAP : part);
  let rest = secrets
    .replaceIn(text.replace(KEY_BLOCK, GAP), () => GAP)
    .replace(AFTER_ITS_SIGN, (_, ...[a, b, c, d]: (string | undefined)[]) => (a ?? c ?? "") + take(b ?? d ?? ""))
    .replace(/.+/g, (line) => withoutAssigned(secrets, line, take));
  for (const part of taken) if (part.length >= MIN_REUSED_LENGTH) rest = rest.replaceAll(part, GAP);
  return orGap(rest.replace(/.+/g, (line) => (secrets.inText(line) ? orGap(line.replace(/\S+/g, orGap)) : line)));
}

/** A value in full and in one form, less its secret parts. `secrets` is the exact reading of the plan. */
export function serializeExactly(secrets: Secrets, value: Maybe, secrecy: Secrecy, documents = 0): string {
  if (value === UNKNOWN || isEmpty(value)) return keyOf(value ?? null);
  if (isSecretByPlace(value, secrecy)) return HIDDEN;
  if (isList(value) || isObject(value)) {
    return serializeMembers(
      value,
      (key) => keyOf(withoutSecrets(secrets, key)),
      (inner, step) => serializeExactly(secrets, inner, secrets.within(secrecy, value, step), documents),
    );
  }
  if (typeof value !== "string") return secrets.covers(value, secrecy) ? HIDDEN : keyOf(value ?? null);
  if (secrets.isOne(value)) return HIDDEN;
  const isEncoded = isLong(value) || secrets.inText(value);
  const inner =
    documents < MAX_DOCUMENTS
      ? (openDocument(secrets, value) ?? (isEncoded ? decodeBase64Text(value) : undefined))
      : undefined;
  if (inner !== undefined) return `<${serializeExactly(secrets, inner, PLAIN, documents + 1)}>`;
  const rest = withoutSecrets(secrets, value);
  return rest === GAP ? HIDDEN : keyOf(rest);
}
