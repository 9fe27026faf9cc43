import { describe, expect, test } from "vitest";
import { bodyOf, memberOfBody } from "../../src/hcl/expressions/body.ts";
import { applyConstraint } from "../../src/hcl/expressions/constraint.ts";
import { referencesOf } from "../../src/hcl/hcl.ts";
import { parseExpression, parseHcl } from "../../src/hcl/parse/body.ts";
import { parseTfJson } from "../../src/hcl/parse/tf-json.ts";
import { LimitReached } from "../../src/hcl/scope.ts";
import { toPlain } from "../../src/hcl/values/plain.ts";
import { identityOf, Invalid, provenanceOf, string, traced, tuple, unknown } from "../../src/hcl/values/value.ts";
import { UNKNOWN } from "../../src/plan/value.ts";
import { scopeWith, valueOf } from "../support/evaluation.ts";
import { EXPRESSIONS } from "../support/expressions.ts";

const GAP = { cause: "resource", name: "a.b" } as const;
const unknowns = () => scopeWith({ u: unknown(GAP, "u"), w: unknown(GAP, "w") });
const plain = (text) => toPlain(valueOf(text, unknowns()));
const identity = (text) => identityOf(valueOf(text, unknowns()));

test.each([
  ...EXPRESSIONS,
  ['"=${0.1 + 0.2}"', "=0.3"],
  ['"=${9007199254740992 + 1}"', "=9007199254740993"],
  ['"=${1 / 3}"', `=0.${"3".repeat(154)}5`],
  ['true ? 1 : "a"', "1"],
  ['true ? [1] : ["a", "b"]', ["1"]],
  ["true ? 1 : {}.a", 1],
  ['true ? [1] : ["a", {}.a]', ["1"]],
  ['tomap({ a = toset([]), b = ["c"] })', { a: [], b: ["c"] }],
  ['[1 == "1", [] == tolist([]), null == tostring(null)]', [false, false, true]],
  ["[false && {}.a, {}.a || true]", [false, true]],
  ['{ for v in ["a", "b", "a"] : v => 1... }', { a: [1, 1], b: [1] }],
  ["[{ a = [{ b = 1 }, { b = 2 }] }][*].a[*].b", [[1, 2]]],
  ["[null[*], 1[*]]", [[], [1]]],
  ['"%{ for k, v in { b = 1, a = 2 } ~} ${k}%{ if v > 1 }!%{ else }?%{ endif } %{~ endfor }"', "a!b?"],
  ["<<-A\n  %{ for v in [1, 2] ~}\n  x${v}\n  %{ endfor ~}\n  A\n", "  x1\n  x2\n"],
  ["[u, 1][1]", 1],
  ["[true ? 1 : u, false && u, u || true, [u] == null]", [1, false, true, false]],
  ["try({ a = { b = u, c = 1 } }.a, 2)", { b: UNKNOWN, c: 1 }],
])("%s", (text, value) => {
  expect(plain(text)).toEqual(value);
});

test.each([
  "true ? [] : {}",
  "{ for v in [1, 1] : v => v }",
  '"a${null}"',
  "toset([1])[0]",
  "[1][0.5]",
  "null.a",
  "0 / 0",
  "try({}.a)",
  "max(1...)",
])("%s is an error", (text) => {
  expect(() => plain(text)).toThrow(Invalid);
});

test("references leave out what a template or a splat binds", () => {
  const text = '"%{ for x in var.a ~}${x.y}%{ if local.b }${c.d[*].e[*].f}${f()[*].g[*].h}%{ endif }%{ endfor }"';
  expect(referencesOf(parseExpression(text))).toEqual(["var.a", "local.b", "c.d.e.f"]);
});

describe("unknown values", () => {
  const DISTINCT = [
    ...["u", "w", "u.a", "u.b", "u[w]", "w[u]", "[1, 2][u]", "[2, 1][u]", "u[*]", "u[*].a", "u[*].a[*].b", "u[*].a.b"],
    ...["-u", "!u", "u - 1", "1 - u", "u + 1", "u < 1", "u == 1", "u != 1", 'u == "1"', "u == [1]", "u == tolist([1])"],
    ...["u && w", "u || w", "u ? 1 : 2", "u ? 2 : 1", "u ? 1 : 3", "w ? 1 : 2", '"a${u}"', '"${u}a"', '"${u}${w}"'],
    ...[
      "{ (u) = 1 }",
      "{ (u) = 2 }",
      "try(u, 1)",
      "try(u, 2)",
      "try([u.a], 1)",
      "can(u)",
      "max(u)",
      "max(u...)",
      "min(u...)",
    ],
    ...["[for v in u : v]", "[for k, v in u : k]", "[for v in w : v]", "[for v in u : v if v]", "[for v in u : 1]"],
    ...["{ for v in u : v => v }", "{ for v in u : v => v... }", "[for v in [1] : v if u]", "[for v in [2] : v if u]"],
    ...["[for a in u : [for b in u : a]]", "[for a in u : [for b in u : b]]", "{ for v in [u] : v => 1 }"],
    ...['"%{ for v in u }${v}%{ endfor }"', '"%{ for v in u }${v},%{ endfor }"', '"%{ if u }a%{ endif }"'],
    ...["provider::a::b(1)", "provider::a::b(2)", "provider::a::c(1)", "convert(u, set(string))", "1 / 0", "-1 / 0"],
    ...['convert(u, object({ a = optional(string, "x") }))', 'convert(u, object({ a = optional(string, "y") }))'],
  ];

  test("different computations have different ids, and the same one the same id", () => {
    expect(DISTINCT.filter((text) => plain(text) !== UNKNOWN)).toEqual([]);
    expect(new Set(DISTINCT.map(identity)).size).toBe(DISTINCT.length);
    expect(DISTINCT.map(identity)).toEqual(DISTINCT.map(identity));
  });

  test.each([
    ["[for a in u : a.b]", '[for c in u : c["b"]]'],
    ['"ab${u}"', '"${"a"}b${true ? u : w}"'],
  ])("%s is the same as %s", (a, b) => {
    expect(identity(a)).toBe(identity(b));
  });

  test("a syntax error equals nothing", () => {
    expect(identity("a ?? b")).not.toBe(identity("a ?? b"));
  });
});

describe("provenance", () => {
  const named = (name, text) => traced(valueOf(text), { parts: [], name } as never);
  const namesIn = (from) => (from ? [...(from.name ? [from.name] : []), ...from.parts.flatMap(namesIn)] : []);
  const space = {
    kind: "namespace",
    member: (key) => (key === "a" ? space : named(key, "1")),
    whole: () => expect.unreachable(),
  };
  const values = { a: '"a"', b: '"b"', yes: "true", no: "false", empty: "[]", map: "{ a = 1 }" };
  const scope = scopeWith({
    space,
    ...Object.fromEntries(Object.entries(values).map(([name, text]) => [name, named(name, text)])),
  });

  test.each([
    ["yes ? a : b", "a yes"],
    ["[a, b][1]", "b"],
    ["map[a]", "a map"],
    ["space[a].c", "a c"],
    ["no && yes", "no"],
    ["[for v in [a] : v if no]", "no"],
    ['"%{ for v in empty }${a}%{ endfor }"', "empty"],
    ["try(map[b], a)", "a b map"],
    ["try(yes ? {}.c : b, 1)", "yes"],
    ["can(tonumber(a))", "a"],
    ["max(1, empty...)", "empty"],
  ])("%s is made from %s", (text, names) => {
    expect([...new Set(namesIn(provenanceOf(valueOf(text, scope))))].sort().join(" ")).toBe(names);
  });
});

describe("the limit", () => {
  const nested = (wrap, start) => Array.from({ length: 40 }).reduce(wrap, start);

  test.each([
    nested((inner) => `[for v in [${inner}] : [v, v]][0]`, "1"),
    nested((inner) => `[for v in [${inner}] : "\${v}\${v}"][0]`, '"a"'),
    nested((inner) => `[for v in [${inner}] : v * v][0]`, "3"),
    nested((inner) => `[for v in [1, 2] : ${inner}]`, "1"),
    '"a${1e999999999}"',
  ])("stops a bomb, also within try (%#)", (text) => {
    expect(() => valueOf(`try(${text}, 1)`, scopeWith({}, 100_000))).toThrow(LimitReached);
  });

  test("naming or indexing a large value costs little", () => {
    const large = tuple(Array.from({ length: 10_000 }, () => string("a")));
    expect(toPlain(valueOf("try(large, [])[9999]", scopeWith({ large }, 10)))).toBe("a");
  });
});

test.each([
  [
    'list(object({ a = optional(string, "x"), b = optional(number) }))',
    '[{ c = 1 }, { a = null, b = "2" }]',
    [
      { a: "x", b: null },
      { a: "x", b: 2 },
    ],
  ],
  ["object({ a = optional(object({ b = optional(bool, true) }), {}) })", "{}", { a: { b: true } }],
  ["set(string)", '[2, "10", 2]', ["10", "2"]],
  ['"list"', '[1, "a"]', ["1", "a"]],
  ["map", '{ a = 1, b = "c" }', { a: "1", b: "c" }],
  ["list(string)", "[u, 1]", [UNKNOWN, "1"]],
  ["any", "[1, true]", [1, true]],
])("a variable of the type %s holds %s converted", (type, text, expected) => {
  expect(toPlain(applyConstraint(valueOf(text, unknowns()), parseExpression(type), unknowns()))).toEqual(expected);
});

describe("bodies", () => {
  const blockIn = (text, parse = parseHcl) => parse({ text, path: "main.tf", inRepository: true }).blocks[0];
  const dynamic = (collection, value) =>
    blockIn(`a {\n dynamic "b" {\n for_each = ${collection}\n content { c = ${value} }\n }\n}`);

  test("dynamic blocks are expanded in their place, and an error spoils only its argument", () => {
    const block = blockIn(`resource "a" "b" {
      count = 1
      wrong = {}.a
      lifecycle { prevent_destroy = true }
      rule { count = 0 }
      dynamic "rule" {
        for_each = { x = [1, 2] }
        iterator = it
        content {
          dynamic "port" {
            for_each = it.value
            content { name = "\${it.key}\${port.value}" }
          }
        }
      }
    }`);
    expect(toPlain(bodyOf(block, scopeWith()))).toEqual({
      wrong: UNKNOWN,
      rule: [{ count: 0 }, { port: [{ name: "x1" }, { name: "x2" }] }],
    });
    expect(memberOfBody(block, "wrong", scopeWith())).toMatchObject({ gap: { cause: "error" } });
    expect(memberOfBody(block, "unset", scopeWith()).kind).toBe("null");
  });

  test("a dynamic block over an unknown collection is told apart by its content", () => {
    const ids = ["b.key", "b.value", "b.value"].map((value) => memberOfBody(dynamic("u", value), "b", unknowns()));
    expect(ids[0]).toMatchObject({ kind: "unknown", gap: GAP });
    expect(ids[0]).not.toEqual(ids[1]);
    expect(ids[1]).toEqual(ids[2]);
  });

  test("a .tf.json body has nested and dynamic blocks too", () => {
    const inner = { dynamic: { port: { for_each: [1], content: { at: "${port.value}" } } } };
    const block = blockIn(
      JSON.stringify({ resource: { a: { b: { rule: inner, disk: [{ size: 1 }, { size: 2 }] } } } }),
      parseTfJson,
    );
    expect(toPlain(bodyOf(block, scopeWith()))).toEqual({
      rule: [{ port: [{ at: 1 }] }],
      disk: [{ size: 1 }, { size: 2 }],
    });
  });
});
