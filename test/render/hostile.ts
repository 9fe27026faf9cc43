import fc from "fast-check";
import type { Report } from "../../src/report/schema.ts";

const FRAGMENTS = [
  ...["@writer", "@org/team", "#12", "GH-12", "org/repo#1", "deadbeef1", ":smile:", ":+1:", "$x$", "a@example.com"],
  ...["https://example.com", "www.example.com", "[a](b)", "![a](b)", "[^1]", "[a]: b", "&#64;a", "[!NOTE]", "- [ ] "],
  ...["<img src=x>", "</details>", "<!--", "<br>", "**", "~~", "# ", "> ", "- ", "1. ", "2) ", "---", "===", "    "],
  ...[
    "::error::",
    "##[error]",
    "##vso[task.a]",
    "/plansift approve",
    "/merge",
    "```",
    "~~~",
    "\\|",
    "\\\\|",
    "GH",
    "abcd",
    "www",
  ],
  ...["\n", "\r", "\t", "\0", "\u001b[31m", "\u0085", "\u00a0", "\u202e", "\u2028", "\u200b", "\ufeff", "\ud800"],
  ..."`` |\\#[:/@.-_*!()1a",
];

export const hostileText = fc
  .array(fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...FRAGMENTS) }, fc.string({ unit: "binary" })), {
    maxLength: 5,
  })
  .map((parts) => parts.join(""));

const text = hostileText;
const few = <T>(item: fc.Arbitrary<T>) => fc.array(item, { maxLength: 2 });
const maybe = <T>(item: fc.Arbitrary<T>) => fc.option(item, { nil: undefined });
// A small pool makes changes follow one another, cycles included.
const address = fc.oneof(text, fc.constantFrom("/a", "::b", "##[c"));
const judged = { verdict: fc.constantFrom("real", "spurious"), confidence: fc.constantFrom("high", "low") };

const differences = few(
  fc.record({
    ...judged,
    path: text,
    label: maybe(text),
    context: maybe(text),
    kind: maybe(fc.constantFrom("added", "removed")),
    lines: fc.oneof(few(text), fc.constant(undefined)),
    rule: text,
    forcesReplacement: fc.boolean(),
    before: maybe(text),
    after: maybe(text),
    reason: maybe(text),
    upstream: maybe(few(address)),
  }),
);

const file = fc.oneof(text, fc.constantFrom("../../../other/repo", "/a", "a/./b", "a\\..\\b"));
const location = fc.option(fc.record({ file, line: fc.integer({ min: 1 }), inRepository: fc.boolean() }), {
  nil: undefined,
  freq: 3,
});

const values = few(fc.record({ path: text, value: text, lines: fc.oneof(few(text), fc.constant(undefined)) }));

const change = fc.record({
  ...judged,
  address,
  deposed: fc.oneof(text, fc.constant(undefined)),
  previousAddress: maybe(text),
  type: text,
  action: fc.constantFrom("create", "update", "replace", "delete", "forget", "move", "import", "unknown"),
  reason: text,
  stateful: fc.boolean(),
  loss: fc.oneof(fc.record({ noun: text, contents: text, notes: few(text) }), fc.constant(undefined)),
  risky: fc.boolean(),
  blocking: fc.boolean(),
  fingerprint: fc.oneof(text, fc.constant("0123456789abcdef")),
  approved: fc.oneof(fc.record({ by: text, reason: maybe(text) }), fc.constant(undefined)),
  renamedFrom: fc.oneof(address, fc.constant(undefined)),
  rootCauses: few(address),
  follows: few(address),
  differences,
  values: maybe(values),
  weakens: few(fc.record({ path: text, summary: text })),
  access: fc.boolean(),
  approvalCode: maybe(text),
  origin: maybe(fc.record({ kind: fc.constantFrom("edit", "drift", "unknown"), summary: text, location })),
  allowed: fc.oneof(fc.record({ reason: text, expires: maybe(text) }), fc.constant(undefined), fc.constant(undefined)),
  renameEdits: maybe(few(text)),
  warnings: few(text),
  remedies: few(
    fc.record({
      kind: fc.constantFrom("moved", "repair-state"),
      summary: text,
      snippet: maybe(text),
      fix: maybe(fc.record({ address: maybe(text) })),
      location,
    }),
  ),
  location,
});

const action = fc.constantFrom("update", "delete");
const plan = fc.record({
  name: text,
  errored: fc.boolean(),
  error: maybe(text),
  complete: fc.boolean(),
  hasChanges: fc.boolean(),
  notes: few(text),
  file: maybe(text),
  fixCommand: maybe(text),
  warnings: few(fc.record({ summary: text, detail: maybe(text), addresses: few(text), count: fc.nat(3) })),
  changes: fc.array(change, { maxLength: 4 }),
  outputs: few(fc.record({ ...judged, name: text, action, reason: text, rootCauses: few(address), differences })),
  drift: few(fc.record({ ...judged, address, action, differences })),
  checks: few(fc.record({ address, messages: few(text) })),
  actions: few(fc.record({ address, trigger: maybe(address), values })),
  swallowed: few(fc.record({ address, path: text, kept: text, confidence: judged.confidence, reason: text, location })),
});

/** A Report that fits the schema, with hostile text in every string. */
export const hostileReport = fc.record({
  version: fc.constant(1),
  blocked: fc.boolean(),
  failOn: fc.constant(["risky"]),
  summary: fc.record({ real: fc.nat(2), spurious: fc.nat(2), risky: fc.nat(2) }),
  plans: few(plan),
  notes: few(text),
}) as fc.Arbitrary<Report>;
