import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { defineMessages, format, idsOf, sentences } from "../src/messages/message.ts";

const DISPLAY = { address: (one) => one.toUpperCase(), value: () => "(sensitive)" };

test("a message keeps its data until it is formatted, and takes its form from the count", () => {
  const OWN = defineMessages("test", {
    plain: "It is lost.",
    some: { one: "{{all:addresses}} is {{to:value}}.", other: "{{count:number}} are {{name}}." },
  });
  const message = sentences(OWN.plain, false, OWN.some({ count: 1, all: ["a.b"], to: "x" }));
  expect([idsOf(message), format(message, DISPLAY)]).toEqual([
    ["test.plain", "test.some"],
    "It is lost. `A.B` is `(sensitive)`.",
  ]);
  expect(format(OWN.some({ count: 1200, name: "`{{count}}" }))).toBe("1,200 are `` `{{count}} ``.");
});

const tables = readdirSync(new URL("../src/messages", import.meta.url)).filter(
  (name) => !/^(message|prose)\./.test(name),
);

test.for(tables)("each form of each message in %s", async (name) => {
  const groups = Object.values(await import(`../src/messages/${name.replace(/\.ts$/, "")}.ts`));
  const parts = groups.flatMap(Object.values).flatMap((one) => (typeof one === "function" ? one({}) : one).parts);
  const lines = parts.flatMap(({ id, template }) =>
    typeof template === "string"
      ? `${id}: ${template}`
      : Object.entries(template).map(([form, text]) => `${id} (${form}): ${text}`),
  );
  expect(new Set(parts.map(({ id }) => id)).size).toBe(parts.length);
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(`fixtures/messages/${name.replace(/ts$/, "txt")}`);
});
