import { constants, createHash, privateDecrypt } from "node:crypto";
import { string } from "../values/value.ts";
import { define, invalid, orUndecided, undecided, type Family } from "./define.ts";
import { fromBase64, fromUtf8 } from "./encoding.ts";
import { onText, TEXT } from "./parameters.ts";

const digest = (algorithm: string, encoding: "hex" | "base64") => (data: string | Uint8Array) =>
  createHash(algorithm).update(data).digest(encoding);

/** Each is a function of a string, and with `file` before its name a function of a file. */
export const DIGESTS = {
  base64sha256: digest("sha256", "base64"),
  base64sha512: digest("sha512", "base64"),
  md5: digest("md5", "hex"),
  sha1: digest("sha1", "hex"),
  sha256: digest("sha256", "hex"),
  sha512: digest("sha512", "hex"),
};

/** From RFC 4122, appendix C. */
const NAMESPACES = new Map([
  ["dns", "6ba7b810-9dad-11d1-80b4-00c04fd430c8"],
  ["url", "6ba7b811-9dad-11d1-80b4-00c04fd430c8"],
  ["oid", "6ba7b812-9dad-11d1-80b4-00c04fd430c8"],
  ["x500", "6ba7b814-9dad-11d1-80b4-00c04fd430c8"],
]);

function uuidv5(namespace: string, name: string): string {
  // Terraform does not check which two characters enclose a UUID.
  const bare = Buffer.byteLength(namespace) === 38 ? namespace.slice(1, -1) : namespace;
  const uuid = /^(?:(?:urn:uuid:)?([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})|([\da-f]{32}))$/i.exec(
    NAMESPACES.get(namespace) ?? bare,
  );
  const hex = (uuid?.[1] ?? uuid?.[2] ?? invalid()).replaceAll("-", "");
  const bytes = createHash("sha1").update(hex, "hex").update(name).digest();
  bytes.writeUInt8((bytes.readUInt8(6) & 0x0f) | 0x50, 6);
  bytes.writeUInt8((bytes.readUInt8(8) & 0x3f) | 0x80, 8);
  return bytes.toString("hex", 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

function rsadecrypt(ciphertext: string, key: string): string {
  const bytes = fromBase64(ciphertext);
  // Node 20 refuses to remove PKCS #1 v1.5 padding. The empty passphrase keeps OpenSSL from asking for one.
  const block = orUndecided(() => privateDecrypt({ key, passphrase: "", padding: constants.RSA_NO_PADDING }, bytes));
  const end = block.indexOf(0, 2);
  if (block.readUInt16BE(0) !== 2 || end < 10) invalid();
  return fromUtf8(block.subarray(end + 1)) ?? undecided();
}

export const HASHES: Family = {
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, hash]) => [name, onText(hash)])),
  rsadecrypt: define([TEXT, TEXT], ([ciphertext, key], { scope }) => {
    scope.spend(key.length);
    return string(rsadecrypt(ciphertext, key));
  }),
  uuidv5: define([TEXT, TEXT], ([namespace, name]) => string(uuidv5(namespace, name))),
};
