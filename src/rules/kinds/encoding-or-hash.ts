import { createHash } from "node:crypto";
import { decodeBase64, decodeBase64Text } from "../../plan/encoding.ts";
import { defineRule } from "../rule.ts";
import { bothTexts } from "../site.ts";

const ALGORITHMS = new Map([
  [32, "md5"],
  [40, "sha1"],
  [64, "sha256"],
  [128, "sha512"],
]);

function isDigestOf(digest: string, text: string): boolean {
  const algorithm = /^[\da-f]+$/.test(digest) ? ALGORITHMS.get(digest.length) : undefined;
  if (algorithm === undefined) return false;
  return [text, decodeBase64(text)].some(
    (bytes) => bytes !== undefined && createHash(algorithm).update(bytes).digest("hex") === digest,
  );
}

const unwrapped = (text: string): string => text.replace(/[\r\n]/g, "");

function isSameBinary(a: string, b: string): boolean {
  // Base64 has two alphabets, and two names that differ by `-` against `+` would decode alike.
  const isComparable =
    (a.length >= 64 && unwrapped(a) === unwrapped(b)) || (a.startsWith("H4sI") && b.startsWith("H4sI"));
  const [left, right] = isComparable ? [decodeBase64(a), decodeBase64(b)] : [];
  return left !== undefined && right !== undefined && left.equals(right);
}

const standsFor = (form: string, text: string): boolean => decodeBase64Text(form) === text || isDigestOf(form, text);

export const encodingOrHash = defineRule({
  id: "encoding-or-hash",
  forSecrets: true,
  open: decodeBase64Text,
  compare(site) {
    const [before, after] = bothTexts(site) ?? [];
    if (before === undefined || after === undefined) return undefined;
    return standsFor(before, after) || standsFor(after, before) || isSameBinary(before, after) ? "likely" : undefined;
  },
});
