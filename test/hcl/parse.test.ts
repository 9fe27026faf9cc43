import { expect, test } from "vitest";
import { parseExpression, parseTemplate } from "../../src/hcl/parse/body.ts";
import { ParseError } from "../../src/hcl/parse/scanner.ts";
import { literal, referencesOf } from "../../src/hcl/hcl.ts";
import { parse, FILE } from "./parse-support.ts";

const UNREAD = { kind: "opaque", parts: [] };

/** Each member as its name and its lines, with those of a block after it. */
const outline = ({ attributes, blocks }) => [
  ...[...attributes].map(([name, { line, endLine }]) => `${name} ${line}-${endLine}`),
  ...blocks.flatMap((block) => [
    `${[block.type, ...block.labels].join("/")} ${block.line}-${block.endLine}`,
    ...outline(block),
  ]),
];

test.each([
  ["LF", FILE],
  ["CRLF", FILE.replaceAll("\n", "\r\n")],
])("blocks and attributes are found at their lines, with %s", (_, text) => {
  expect(outline(parse(text))).toEqual([
    "resource/t1/bare 2-16",
    "c 4-6",
    "d 7-13",
    "größe 15-15",
    "f 14-14",
    "g 14-14",
    "h 17-17",
  ]);
});

test.each([
  ["a\n.b", "a.b"],
  ["a.0.1", "a[0][1]"],
  ["a || b && c == d < e + f * -g.h", "a || (b && (c == (d < (e + (f * (-(g.h)))))))"],
  ["a - b - c / d % e", "(a - b) - ((c / d) % e)"],
  ["a ? b : c ? d : e", "a ? b : (c ? d : e)"],
  ["a.*.b[0]", "(a.*.b)[0]"],
  ['"${a}"', "a"],
  ["{\n a = 1\n\n b : 2, true = 3, }", '{ "a" = 1, "b" = 2, "true" = 3 }'],
  ["{ (a) = 1 }", '{ "${a}" = 1 }'],
  ["[format, iffy,]", "[(format), iffy]"],
  ["{\n for k, v in a :\n k => v...\n if b\n}", "{ for k, v in a : k => v... if b }"],
])("%j means %j", (text, same) => {
  expect(parseExpression(same)).not.toEqual(UNREAD);
  expect(parseExpression(text)).toEqual(parseExpression(same));
});

test.each([
  ["provider::aws::arn_parse(a...)", { kind: "call", name: "provider::aws::arn_parse", spreads: true }],
  ["a[*].b[0]", { kind: "splat", keys: [{ value: "b" }, { value: 0 }] }],
  ["a[*].b[*].c", { kind: "splat", keys: [{ value: "b" }, { kind: "splat", keys: [{ value: "c" }] }] }],
  ["a-b", { kind: "name", name: "a-b" }],
  ["1e3", literal(1000)],
  ['"$${a} %%{b} \\\\n \\U0001F680 # c"', literal("${a} %{b} \\n 🚀 # c")],
  ["<<EOT\nEOT", literal("")],
])("%j is read", (text, expected) => {
  expect(parseExpression(text)).toMatchObject(expected);
});

test("a string of a .tf.json file has no quotes and no backslash escapes", () => {
  expect(parseTemplate('"\\n\n$${a}')).toEqual(literal('"\\n\n${a}'));
  expect(referencesOf(parseTemplate("${a.b}-${c.d}"))).toEqual(["a.b", "c.d"]);
});

test.each([
  "a ?? b",
  "a b",
  "[1 2]",
  "f(",
  "{\n    x = @\n  }",
  '"open',
  '"\\q"',
  '"%{ for a in b }"',
  '"%{ endfor }"',
  "<<EOT",
  "/* open",
  `${"[".repeat(20_000)}${"]".repeat(20_000)}`,
  `a${".b".repeat(20_000)}`,
  `1${" + 1".repeat(20_000)}`,
  `${"!".repeat(20_000)}a`,
])("an attribute that is not understood is opaque, and its neighbours count (%#)", (text) => {
  const [block, last] = parse(`locals {\n  a = ${text}\n  b = 1\n  c = ${text}\n}\nlast {}\n`).blocks;
  const expressions = [...block.attributes].map(([name, { expression }]) => [name, expression]);
  expect(Object.fromEntries(expressions)).toEqual({ a: UNREAD, b: literal(1), c: UNREAD });
  expect(last.type).toBe("last");
});

test.each(["a {", "}", 'a "${b}" {}', "<<<<<<< HEAD\na = 1", "a {\n".repeat(20_000), "a = (\n".repeat(20_000)])(
  "a file whose blocks cannot be told is refused (%#)",
  (text) => {
    expect(() => parse(text)).toThrow(ParseError);
  },
);
