import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { drain, unpacked } from "../../src/read/bytes.ts";
import { itemsIn } from "../../src/read/open.ts";
import { checkBulk } from "../../src/read/json/bulk.ts";

test.each([
  ["levels deep", () => `{"a":${"[".repeat(9e6)}`],
  ["levels deep", () => `[command]show\n{"a":${"[".repeat(9e6)}`],
  ["million objects and lists", () => `{"a":[${"{},".repeat(13e6)}{}]}`],
  ["million values", () => `{"a":[${"0,".repeat(41e6)}0]}`],
  ["million different keys", () => `{${Array.from({ length: 2e6 }, (_, n) => `"${n}":[0,0,0]`).join()}}`],
  ["million long numbers", () => `{"a":[${"12345678901234567,0,0,0,0,0,".repeat(1.2e6)}0]}`],
  ["10,000,000 lines", () => `x${"\n".repeat(1e7)}`],
  ["different prefixes", () => Array.from({ length: 100_001 }, (_, n) => `[${n}] x`).join("\n")],
  ["100,000 JSON documents", () => "{}".repeat(100_001)],
  ["2,000 plans", () => "{}".repeat(2001)],
])("too much is refused: %s", (cause, text) => {
  expect(() => itemsIn(text())).toThrow(cause);
});

test("what a string holds is not counted", () => {
  expect(() => checkBulk([`{"a":"\\"${"[".repeat(13e6)}"}`])).not.toThrow();
});

test("a heap that is too small is named, with the fix", () => {
  const texts = Array(7).fill(`[${"0,".repeat(1e6)}0]`);
  expect(() => checkBulk(texts, 1e8)).toThrow("--max-old-space-size=1024");
  expect(() => checkBulk(texts, 1e9)).not.toThrow();
});

const MIB = Buffer.alloc(2 ** 20);

test("a stream that never ends is refused", async () => {
  async function* endless() {
    for (;;) yield MIB;
  }
  await expect(drain(endless())).rejects.toThrow("larger than the 511 MiB");
});

test("gzip is not unpacked past the limit", () => {
  expect(() => unpacked(Buffer.concat(Array(9000).fill(gzipSync(MIB))))).toThrow("once unpacked");
});
