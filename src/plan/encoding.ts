import { isUtf8 } from "node:buffer";
import { gunzipSync, inflateRawSync } from "node:zlib";

/** No provider takes a compressed value that is larger, and a small one may expand without end. */
const MAX_UNZIPPED = 4 * 1024 * 1024;
const GZIP_HEADER = 10;

/** The bytes of base64 text, which may be wrapped, unzipped if they are gzip. Undefined for any other text. */
export function decodeBase64(text: string): Buffer | undefined {
  if (text.length < 8 || /[^A-Za-z\d+/=\r\n_-]/.test(text)) return undefined;
  const bytes = Buffer.from(text, "base64");
  // Node skips what it cannot decode, so only the way back shows that nothing was lost.
  const plain = text.replace(/[\r\n]/g, "").replace(/={1,2}$/, "");
  if (bytes.toString("base64url") !== plain.replaceAll("+", "-").replaceAll("/", "_")) return undefined;
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_UNZIPPED });
  } catch {
    return bytes;
  }
}

/** The text inside base64, if that is what it holds. */
export function decodeBase64Text(text: string): string | undefined {
  // No UTF-8 text starts with a byte from 0x80 to 0xbf, or from 0xf8 on.
  if (/^[g-v+/_-]/.test(text)) return undefined;
  const bytes = decodeBase64(text);
  if (bytes === undefined || !isUtf8(bytes)) return undefined;
  const decoded = bytes.toString();
  return /[^\t\r\n -~\xa0-\uffff]/.test(decoded) ? undefined : decoded;
}

/** What gzip with a plain header holds, whatever follows it. */
export function unzipStart(bytes: Buffer): Buffer | undefined {
  try {
    return inflateRawSync(bytes.subarray(GZIP_HEADER), { maxOutputLength: MAX_UNZIPPED });
  } catch {
    return undefined;
  }
}
