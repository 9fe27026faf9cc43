import { createReadStream, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../errors.ts";
import { INPUT } from "../messages/input.ts";

const MAX_MIB = 511;
/** V8's longest string is a little under 512 MiB. */
export const MAX_BYTES = MAX_MIB * 2 ** 20;
const CHUNK = 2 ** 20;

const LIMIT = { max: MAX_MIB };
const tooLarge = (): InputError => new InputError(INPUT.tooLarge(LIMIT));

/** A pipe or a device states no size and may never end, so the bytes are counted as they come. */
export async function drain(stream: AsyncIterable<Buffer>, max = MAX_BYTES): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let total = 0;
  for await (const chunk of stream) {
    if ((total += chunk.length) > max) throw tooLarge();
    chunks.push(chunk);
  }
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

export async function readFile(path: string, max = MAX_BYTES): Promise<Buffer> {
  const { size } = statSync(path);
  if (size > max) throw tooLarge();
  // As one chunk, a large file is not held twice.
  return drain(createReadStream(path, { highWaterMark: Math.max(size, CHUNK) }), max);
}

/** The bytes themselves, unless they are gzip. */
export function unpacked(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_BYTES, chunkSize: CHUNK });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE")
      throw new InputError(INPUT.tooLargeUnpacked(LIMIT));
    throw new InputError(INPUT.damagedGzip);
  }
}

/** UTF-8 or UTF-16, by its byte order mark. UTF-16 that has none shows in the zero half of its first character. */
export function decode(bytes: Buffer): string {
  return legacyHookDecode(bytes, bytes[0] === 0 ? "utf-16be" : bytes[1] === 0 ? "utf-16le" : "utf-8");
}
