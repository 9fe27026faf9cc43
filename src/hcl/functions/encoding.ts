import { isUtf8 } from "node:buffer";
import { gunzipSync } from "node:zlib";
import { createSinglebyteDecoder, createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { utf16toString } from "@exodus/bytes/utf16.js";
import { CsvError, parse } from "csv-parse/sync";
import { compareStrings, object, sequence, string, type HclValue } from "../values/value.ts";
import { define, invalid, orUndecided, spendOnText, undecided, type Call, type Family } from "./define.ts";
import { onText, STRING, TEXT } from "./parameters.ts";

const MAX_UNZIPPED_BYTES = 16 * 2 ** 20;

export function fromBase64(text: string): Buffer {
  const joined = text.replace(/[\r\n]/g, "");
  if (joined.length % 4 !== 0 || !/^[a-z\d+/]*={0,2}$/i.test(joined)) invalid();
  return Buffer.from(joined, "base64");
}

export const toBase64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString("base64");

/** A byte order mark stays in the text. */
export const fromUtf8 = (bytes: Uint8Array): string | undefined =>
  isUtf8(bytes) ? Buffer.from(bytes).toString() : undefined;

interface Charset {
  readonly encode: (text: string) => Uint8Array;
  readonly decode: (bytes: Uint8Array) => string;
}

const utf16 = (order: "uint8-le" | "uint8-be"): Charset => ({
  encode: (text) => (order === "uint8-le" ? Buffer.from(text, "utf16le") : Buffer.from(text, "utf16le").swap16()),
  decode: (bytes) => utf16toString(bytes, order),
});

function charsetOf(name: string): Charset {
  if (name === "utf-8")
    return { encode: (text) => Buffer.from(text), decode: (bytes) => fromUtf8(bytes) ?? undecided() };
  if (name === "utf-16le" || name === "utf-16be") return utf16(name === "utf-16le" ? "uint8-le" : "uint8-be");
  if (name === "utf-16") {
    return {
      encode: (text) => utf16("uint8-be").encode(`\ufeff${text}`),
      decode: (bytes) =>
        utf16toString(bytes, bytes[0] === 0xff && bytes[1] === 0xfe ? "uint8-le" : "uint8-be").replace(/^\ufeff/, ""),
    };
  }
  if (!/^(?:latin1|windows-125[0-8]|iso-8859-(?:[1-9]|1[03-6]))$/.test(name)) undecided();
  const label = name === "latin1" ? "iso-8859-1" : name;
  return { encode: createSinglebyteEncoder(label), decode: createSinglebyteDecoder(label) };
}

/** Go's tables differ from the library's on these control characters, and it takes U+FFFD for a failure. */
const checked = (text: string): string => (/[\x80-\x9f\ufffd]/.test(text) ? undecided() : text);

const percentEncoded = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

function csvRows(text: string): string[][] {
  try {
    return parse(text.replace(/\r(?=\n|$)/g, ""), { record_delimiter: "\n", skip_empty_lines: true });
  } catch (error) {
    if (error instanceof CsvError) invalid();
    throw error;
  }
}

function csvdecode(text: string, { scope }: Call): HclValue {
  const [names = invalid(), ...rows] = csvRows(text);
  if (new Set(names).size < names.length) invalid();
  scope.spend(rows.length * names.length);
  const attributes = new Map(names.toSorted(compareStrings).map((name) => [name, STRING]));
  const objects = rows.map((row) => object(names.map((name, at) => [name, string(row[at] ?? "")])));
  return sequence("list", objects, { kind: "object", attributes });
}

/** `base64gzip` is left out: only Go's own compressor gives Terraform's bytes. */
export const ENCODING: Family = {
  base64decode: onText((text) => fromUtf8(fromBase64(text)) ?? invalid()),
  base64encode: onText((text) => toBase64(Buffer.from(text))),
  base64gunzip: onText((text, { scope }) => {
    const zipped = fromBase64(text);
    const bytes = orUndecided(() => gunzipSync(zipped, { maxOutputLength: MAX_UNZIPPED_BYTES }));
    spendOnText(scope, bytes.length);
    return (zipped.length > 0 ? fromUtf8(bytes) : undefined) ?? undecided();
  }),
  csvdecode: define([TEXT], ([text], call) => csvdecode(text, call)),
  textdecodebase64: define([TEXT, TEXT], ([text, name]) => {
    const bytes = fromBase64(text);
    return string(checked(orUndecided(() => charsetOf(name.toLowerCase()).decode(bytes))));
  }),
  textencodebase64: define([TEXT, TEXT], ([text, name]) =>
    string(toBase64(orUndecided(() => charsetOf(name.toLowerCase()).encode(checked(text))))),
  ),
  urldecode: onText((text) => {
    if (/%(?![\da-f]{2})/i.test(text)) invalid();
    return orUndecided(() => decodeURIComponent(text.replaceAll("+", " ")));
  }),
  urlencode: onText((text) =>
    encodeURIComponent(text.toWellFormed())
      .replace(/[!'()*]/g, percentEncoded)
      .replaceAll("%20", "+"),
  ),
};
