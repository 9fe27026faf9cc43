import { decodeBase64, unzipStart } from "../plan/encoding.ts";

/** What a text may read as with one layer of escaping or encoding taken off. */
export type Decoder = (text: string) => string[];

const MAX_LAYERS = 3;
const MIN_TOKEN_LENGTH = 8;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

function unescapings(text: string): string[] {
  const unescaped = text.replace(/\\(?:u([\da-f]{4})|(.))/gi, (_, hex: string | undefined, character: string) =>
    hex === undefined ? (ESCAPES[character] ?? character) : String.fromCharCode(parseInt(hex, 16)),
  );
  const unquoted = text.replace(/(%[\da-f]{2}){1,4}/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
  return [unescaped, unquoted, text.includes("+") ? unquoted.replaceAll("+", " ") : text];
}

/** Backslashes, plain URLs and whole tokens of base64. Former fingerprints rest on this, so it must not change. */
export const decodePlainly: Decoder = (text) => {
  const found = /[\\%+]/.test(text) ? unescapings(text) : [];
  if (text.length >= MIN_TOKEN_LENGTH) {
    // With `{8,}`, the matcher runs out of stack on a token of some megabytes.
    for (const token of new Set([text, ...(text.match(/[A-Za-z\d+/_-]{8}[A-Za-z\d+/_-]*/g) ?? [])]))
      found.push(decodeBase64(token)?.toString() ?? text);
  }
  return found;
};

function urlDecoded(text: string): string {
  const bytes = Buffer.from(text).toString("latin1");
  const decoded = bytes.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return Buffer.from(decoded, "latin1").toString();
}

function xmlDecoded(text: string): string {
  return text.replace(/&(?:#(\d{1,5}|x[\da-f]{1,4})|(\w{2,4}));/gi, (entity, code?: string, name?: string) =>
    code === undefined ? (ENTITIES[name ?? ""] ?? entity) : String.fromCharCode(Number(`0${code}`)),
  );
}

/**
 * Base64 may start anywhere, as in a path, and run over several lines. So the whole text is decoded from each of the
 * four places at which a group can start, and what is not noise is kept.
 */
function base64Anywhere(text: string): string[] {
  if (!/[A-Za-z\d+/_-]{6}/.test(text)) return [];
  const unwrapped = text.replace(/[\r\n]\s*/g, "");
  // Slashes decode to bytes that are no text, so words stay apart.
  const digits = unwrapped.replace(/[^A-Za-z\d+/_-]+/g, "//");
  const decoded = [0, 1, 2, 3].map((start) => Buffer.from(digits.slice(start), "base64").toString()).join("\ufffd");
  // In UTF-16, which PowerShell takes, every other byte of ASCII is zero.
  const legible = decoded.replaceAll("\0", "").match(/[\t\r\n -\ufffc]{4}[\t\r\n -\ufffc]*/g) ?? [];
  const zipped = unwrapped.match(/H4sI[A-Za-z\d+/_-]*/g) ?? [];
  const unzipped = zipped.map((token) => unzipStart(Buffer.from(token, "base64"))?.toString());
  return [legible.join("\ufffd"), ...unzipped.map((one) => one ?? text)];
}

const decode: Decoder = (text) => [
  ...decodePlainly(text),
  ...(text.includes("%") ? [urlDecoded(text), urlDecoded(text.replaceAll("+", " "))] : []),
  ...(text.includes("&") ? [xmlDecoded(text)] : []),
  // A quote within quotes, in SQL and in a shell.
  ...(text.includes("'") ? [text.replaceAll("''", "'"), text.replace(/'(?:\\'|"'")'/g, "'")] : []),
  ...base64Anywhere(text),
];

/** Whether the text passes a test, as it is or decoded. */
export function inAnyDecoding(text: string, test: (reading: string) => boolean, decoder = decode): boolean {
  // A Map's iterator visits what is added on the way.
  const layersOff = new Map([[text, 0]]);
  for (const [reading, layers] of layersOff) {
    if (test(reading)) return true;
    if (layers < MAX_LAYERS)
      for (const inner of decoder(reading)) if (!layersOff.has(inner)) layersOff.set(inner, layers + 1);
  }
  return false;
}
