import { fstatSync, writeSync } from "node:fs";

const STREAMS = { stdout: 1, stderr: 2 } as const;
type Stream = keyof typeof STREAMS;

/** What is left for Node's stream to write. Later text waits for it. */
const pending = new Map<Stream, Promise<void>>();

function throughStream(name: Stream, bytes: Buffer): Promise<void> {
  const stream = process[name];
  // The callback gets the same error.
  if (!pending.has(name)) stream.on("error", () => undefined);
  const written = new Promise<void>((resolve, reject) => {
    stream.write(bytes, (error) => {
      if (error) reject(error);
      else resolve();
    });
  });
  pending.set(name, written);
  return written;
}

/**
 * Resolves once the text is written. Node's streams are slow to start, so they take only what a plain write cannot:
 * the rest of a text for a pipe that is full and does not block, and anything on Windows, whose console wants UTF-16.
 */
export async function write(name: Stream, text: string): Promise<void> {
  let bytes = Buffer.from(text);
  if (!pending.has(name) && process.platform !== "win32") {
    try {
      while (bytes.length > 0) bytes = bytes.subarray(writeSync(STREAMS[name], bytes));
      return;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
    }
  }
  await throughStream(name, bytes);
}

/** Resolves once nothing is waiting to be written. */
export async function flushed(): Promise<void> {
  await Promise.allSettled(pending.values());
}

export function isTerminal(): boolean {
  return fstatSync(STREAMS.stdout).isCharacterDevice() && process.stdout.isTTY;
}
