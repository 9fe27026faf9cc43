import { randomBytes } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_BYTES, readFile, release } from "../../src/read/bytes.ts";
import { folderWith } from "../support/process.ts";

test.each([0, 1, 2 ** 20, 2 ** 22 + 1])("a file of %i bytes is read whole", async (size) => {
  const bytes = randomBytes(size);
  expect((await readFile(join(folderWith({ plan: bytes }), "plan"))).equals(bytes)).toBe(true);
});

test("what was read can be released, and other bytes are left alone", async () => {
  const [read, other] = [await readFile(join(folderWith({ plan: "{}" }), "plan")), Buffer.from("{}")];
  for (const bytes of [read, other]) release(bytes);
  expect([read.buffer.byteLength, String(other)]).toEqual([0, "{}"]);
});

test("a file past the limit is refused", async () => {
  const path = join(folderWith({ plan: "" }), "plan");
  truncateSync(path, MAX_BYTES + 1);
  await expect(readFile(path)).rejects.toThrow("larger than the 511 MiB");
});

test.skipIf(process.platform === "win32")("a device that never ends is refused", async () => {
  await expect(readFile("/dev/zero", 3e6)).rejects.toThrow("larger than");
});
