import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { create, destroy, keep, update } from "../support/plan.ts";
import { printed } from "./secret-places-support.ts";

const json = JSON.stringify;
const base64 = (text) => Buffer.from(text).toString("base64");

/** Two halves that must not be seen, with something between them that a parser may take for syntax. */
const secret = fc
  .tuple(
    fc.stringMatching(/^Zq[a-z\d]{6}$/),
    fc.constantFrom("", ": ", " #", "\n", '"', "=", "/", " ", "'"),
    fc.stringMatching(/^Kw[a-z\d]{6}$/),
  )
  .map(([start, joint, end]) => ({ text: start + joint + end, halves: [start, end] }));

const WRAPS = [
  (text) => text,
  (text) => [text, "b"],
  (text) => ({ [text]: "a" }),
  (text) => [{ name: text, port: 1 }, { name: "b" }],
  (text) => [{ inner: [{ note: text }] }, { size: 2 }],
  (text) => json({ Statement: [{ Sid: text, Effect: "Allow", Resource: text, Action: "s3:A" }] }),
  (text) => json([{ name: "api", command: ["run", `--x=${text}`] }]),
  (text) => stringify({ app: { note: text }, size: 1 }),
  (text) => `app:\n  note: ${text}\nsize: 1\n`,
  (text) => `#!/bin/sh\nfirst\nlogin ${text}\nlast\n`,
  (text) => `${"word ".repeat(40)}${text}`,
  (text) => base64(`#!/bin/sh\n${"first\n".repeat(30)}login ${text}\n`),
  (text) => `#!/bin/sh\nbase64 -d <<EOF\n${base64(`some text before it: ${text}`).replace(/.{20}/g, "$&\n")}\nEOF\n`,
];

const check = (message) => ({ status: "fail", instances: [{ status: "fail", problems: [{ message }] }] });
const PLACES = [
  (wrap, text) => [[create("acme_a.b", { value: wrap(text) })]],
  (wrap, text) => [[destroy("acme_a.b", { value: wrap(text) })]],
  (wrap, text) => [[update("acme_a.b", { value: null }, { value: wrap(text) })]],
  (wrap, text) => [[update("acme_a.b", { value: wrap(text) }, { value: null })]],
  (wrap, text) => [[update("acme_a.b", { value: wrap("plain") }, { value: wrap(text) })]],
  (wrap, text) => [
    [
      update(
        "acme_a.b",
        { value: wrap(text) },
        { value: JSON.parse(json(wrap(text)).replace(/last|size|port|s3:A|api/, "other")) },
      ),
    ],
  ],
  (wrap, text) => [[], { output_changes: { a: { actions: ["create"], before: null, after: wrap(text) } } }],
  (wrap, text) => [[], { action_invocations: [{ address: "action.a.b", config_values: { value: wrap(text) } }] }],
  (_, text) => [[], { checks: [check(`It is ${text}.\nMend it.`)] }],
];

test("a secret that the plan marks anywhere is printed nowhere", () => {
  const property = fc.property(
    secret,
    fc.constantFrom(...WRAPS),
    fc.constantFrom(...PLACES),
    ({ text, halves }, wrap, place) => {
      const [changes, more] = place(wrap, text);
      const holder = keep("acme_vault.a", { text }, { before_sensitive: { text: true } });
      const output = printed([holder, ...changes], more);
      const pieces = [...halves, ...(base64(`some text before it: ${text}`).match(/.{20}/g) ?? []).slice(1)];
      expect(pieces.filter((piece) => output.includes(piece))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 12, numRuns: 700 });
});
