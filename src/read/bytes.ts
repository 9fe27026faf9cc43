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
  const store = new ArrayBuffer(0, { maxByteLength: max });
  for await (const chunk of stream) {
    const start = store.byteLength;
    if (start + chunk.length > max) throw tooLarge();
    store.resize(start + chunk.length);
    new Uint8Array(store).set(chunk, start);
  }
  return Buffer.from(store, 0, store.byteLength);
}

export async function readFile(path: string, max = MAX_BYTES): Promise<Buffer> {
  const stats = statSync(path);
  if (stats.size > max) throw tooLarge();
  // Address space is set aside up to the limit, so a file's own size serves as that.
  const limit = stats.isFile() && stats.size > 0 ? stats.size : undefined;
  return drain(createReadStream(path, { highWaterMark: CHUNK, end: limit && limit - 1 }), limit ?? max);
}

/** Gives back the memory of what was read. The garbage collector would keep it beside its text for most of a run. */
export function release({ buffer }: Buffer): void {
  if (buffer instanceof ArrayBuffer && buffer.resizable) buffer.resize(0);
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
