import { expect, test } from "vitest";
import { setOf } from "./secret-set-support.ts";

test("a secret is found at the end of 12 MB of base64", () => {
  const text = Buffer.from(`${"#".repeat(9_000_000)} hunter2hunter`).toString("base64");
  expect(setOf(["hunter2hunter"]).isIn(text)).toBe(true);
});
