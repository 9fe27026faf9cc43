import { constants, generateKeyPairSync, publicEncrypt } from "node:crypto";
import { posix } from "node:path";
import { describe, expect, test } from "vitest";
import { attempt } from "../../src/hcl/expressions/errors.ts";
import { LimitReached } from "../../src/hcl/scope.ts";
import { toPlain } from "../../src/hcl/values/plain.ts";
import {
  gapIn,
  Invalid,
  isMapping,
  mapping,
  opaque,
  provenanceOf,
  string,
  traced,
} from "../../src/hcl/values/value.ts";
import { scopeWith, valueOf } from "../support/evaluation.ts";

const ERROR = Symbol("error");

const FILES = {
  "a.txt": "héllo\r\n",
  "bytes.bin": Buffer.from([0xff, 0]),
  "list.tftpl": "\ufeff%{ for x in xs ~}\n- ${x}\n%{ endfor ~}\n",
  "nested.tftpl": '${templatefile("nested.tftpl", {})}',
  "sub/(b).json": "{}",
  "sub/deep/.c.txt": "",
};

const node = (label) => ({ parts: [], label });
const files = {
  read: (path) => (path.startsWith("/") ? "refused" : path in FILES ? Buffer.from(FILES[path]) : "missing"),
  walk: (folder) =>
    Object.keys(FILES)
      .map((path) => posix.relative(folder, path))
      .filter((path) => !path.startsWith("../")),
  traced: (value, path) => traced(value, node(path)),
};

/** An object whose shape and members each have their own provenance. */
function labelled(label, text) {
  const value = valueOf(text);
  const entries = isMapping(value) ? [...value.attributes] : [];
  return traced(
    mapping(
      "object",
      entries.map(([name, one]) => [name, traced(one, node(`${label}.${name}`))]),
    ),
    node(label),
  );
}

const NAMES = {
  id: opaque({ cause: "resource", name: "aws_vpc.main" }),
  a: labelled("a", '{ name = "x", size = 1 }'),
  b: labelled("b", '{ size = 2, zone = "z" }'),
  key: traced(string("name"), node("key")),
};
const run = (text, names = {}) => valueOf(text, { ...scopeWith({ ...NAMES, ...names }), files });

/** Every value here is the one that Terraform 1.15 gives, or OpenTofu for its own functions. */
const FAMILIES = {
  strings: [
    ['upper("straße é")', "STRAßE É"],
    ['lower("İΣ")', "iσ"],
    ['title("foo_bar baz-qux o\'neil")', "Foo_bar Baz-Qux O'Neil"],
    ['substr("hello", 1, 3)', "ell"],
    ['substr("hello", -3, 0)', "llo"],
    ['substr("a👨‍👩‍👧b", 2, -1)', "b"],
    ['length("a\\r\\n🇩🇪")', 3],
    ['strrev("ab🇩🇪")', "🇩🇪ba"],
    ['split("", "a😀")', ["a", "😀"]],
    ['split(",", "")', [""]],
    ['join("-", ["a", 1], [true])', "a-1-true"],
    ['join("-", [null])', ERROR],
    ['trim("?!a?b!", "!?")', "a?b"],
    ['trim("??", "?")', ""],
    ['trimspace("\\u0085 a\\ufeff")', "a\ufeff"],
    ['[trimprefix("aab", "a"), trimsuffix("abb", "b"), chomp("a\\r\\n\\n")]', ["ab", "ab", "a"]],
    ['[startswith("ab", "a"), endswith("ab", "a"), strcontains("ab", "")]', [true, false, true]],
    ['indent(2, "a\\nb")', "a\n  b"],
    ['core::upper("a")', "A"],
    ["upper(null)", ERROR],
    ["upper()", ERROR],
    ['upper("a", "b")', ERROR],
  ],
  format: [
    ['format("%s-%03d %5.1f%% %[1]q", "a", 7, 2.25)', 'a-007   2.2% "a"'],
    ['format("%v %v %v %#v", 1000000, null, { a = [1] }, "x")', '1e+06 null {"a":[1]} "x"'],
    ['format("%#x %+d %e %.3g %t", 255, 1, 1234.5, 1234.5, "true")', "0xff +1 1.234500e+03 1.23e+03 true"],
    ['format("%-4s|%.1s", "é", "ab")', "é   |a"],
    ['format("%d", 1.5)', ERROR],
    ['format("%s", "a", "b")', ERROR],
    ['format("%s %s", "a")', ERROR],
    ['format("100%")', ERROR],
    ['formatlist("%s=%s", ["a", "b"], 1)', ["a=1", "b=1"]],
    ['formatlist("%s%s", ["a"], [])', ERROR],
  ],
  regex: [
    ['regex("[a-z]+", "12ab3")', "ab"],
    ['regex("(a)(x)?", "a")', ["a", null]],
    ['regex("(?P<n>\\\\d+)", "a12")', { n: "12" }],
    ['regex("x", "a")', ERROR],
    ['regex("(?=a)", "a")', ERROR],
    ['regexall("a*", "baac")', ["", "aa", ""]],
    ['replace("a.b", ".", "$0")', "a$0b"],
    ['replace("ab", "", "-")', "-a-b-"],
    ['replace("ab", "/(a)(b)/", "$2$${1}x$1x")', "bax"],
  ],
  collections: [
    ['merge({ a = 1, b = 2 }, null, { b = "x" })', { a: 1, b: "x" }],
    ["merge([1])", ERROR],
    ['lookup({ a = 1 }, "b", null)', null],
    ['lookup(tomap({ a = "x" }), "b", 1)', "1"],
    ['lookup(tomap({ a = 1 }), "a", "x")', ERROR],
    ['lookup({}, "a")', ERROR],
    ["[element([1, 2], 3), element([1, 2], -2)]", [2, 1]],
    ["element([], 0)", ERROR],
    ['concat(tolist([1]), tolist(["a"]))', ["1", "a"]],
    ['concat([1], ["a"])', [1, "a"]],
    ["concat(toset([1]))", ERROR],
    ["flatten([1, [[2], null], { a = [3] }])", [1, 2, null, { a: [3] }]],
    [
      "[keys({ b = 1, a = 2 }), values({ b = 1, a = 2 })]",
      [
        ["a", "b"],
        [2, 1],
      ],
    ],
    ['zipmap(["a", "a", 1], [1, 2, 3])', { 1: 3, a: 2 }],
    [
      "[slice([1, 2, 3], 1, 3), reverse([1, 2])]",
      [
        [2, 3],
        [2, 1],
      ],
    ],
    ["slice([1], 0, 2)", ERROR],
    ["chunklist([1, 2, 3], 2)", [[1, 2], [3]]],
    ['coalesce(null, "", 1)', "1"],
    ['coalesce("")', ERROR],
    ["coalescelist([], [1])", [1]],
    ["[one([]), one([1])]", [null, 1]],
    ["one([1, 2])", ERROR],
    ['compact(["a", "", null])', ["a"]],
    ['distinct([2, "2", 1])', ["2", "1"]],
    ['[contains([1], "1"), index(["a", "b"], "b"), alltrue([]), anytrue([null, "true"])]', [false, 1, true, true]],
    ['sort([10, 9, "B", "a"])', ["10", "9", "B", "a"]],
    ['matchkeys(["a", "b"], [1, 2], ["2"])', ["b"]],
    ['transpose({ a = ["x", "y"], b = ["x"] })', { x: ["a", "b"], y: ["a"] }],
  ],
  sets: [
    ['setunion([10, 2], ["a"])', ["10", "2", "a"]],
    ["setintersection([1, 2, 3], [3, 2])", [2, 3]],
    ["setsubtract([1, 2], [2])", [1]],
    [
      'setproduct(["b", "a"], [1])',
      [
        ["b", 1],
        ["a", 1],
      ],
    ],
    [
      'setproduct(["b", "a"], toset([1]))',
      [
        ["a", 1],
        ["b", 1],
      ],
    ],
    ["setproduct([1])", ERROR],
  ],
  numbers: [
    ['[abs(-1.5), ceil(-1.5), floor(-1.5), signum(-3), min(2, "1"), max(1, 2)]', [1.5, -1, -2, -1, 1, 2]],
    ["signum(0.5)", ERROR],
    ["[pow(2, 10), pow(10, -1), log(1000, 10), ceil(log(5, 2))]", [1024, 0.1, 2.9999999999999996, 3]],
    ['[parseint("-fF", 16), parseint("aA", 62)]', [-255, 656]],
    ['parseint("8", 8)', ERROR],
    [
      "[range(3), range(3, 1), range(0, 1, 0.5)]",
      [
        [0, 1, 2],
        [3, 2],
        [0, 0.5],
      ],
    ],
    ["range(1025)", ERROR],
    ['sum([1, "2.5"])', 3.5],
    ["sum([])", ERROR],
  ],
  encoding: [
    ['jsonencode({ b = 1e21, a = "<é>" })', '{"a":"\\u003cé\\u003e","b":1000000000000000000000}'],
    ['tostring(jsondecode("[12345678901234567890]")[0])', "12345678901234567890"],
    ['jsondecode("{\\"a\\": [true, null]}")', { a: [true, null] }],
    ['jsondecode("[1,]")', ERROR],
    ['[base64encode("é"), base64decode("w6\\nk=")]', ["w6k=", "é"]],
    ['base64decode("YQ")', ERROR],
    ['base64decode("/w==")', ERROR],
    ['[textencodebase64("aé", "UTF-16LE"), textdecodebase64("gA==", "windows-1252")]', ["YQDpAA==", "€"]],
    ['urlencode("a b/é*~")', "a+b%2F%C3%A9%2A~"],
    ['urldecode("a+b%2F")', "a b/"],
    ['base64gunzip("H4sIAAAAAAAAA0sEAEO+t+gBAAAA")', "a"],
    ['csvdecode("a,b\\r\\n\\r\\n1,\\"x,y\\"\\r\\n")', [{ a: "1", b: "x,y" }]],
    ['csvdecode("a,b\\n1")', ERROR],
  ],
  yaml: [
    [
      "yamldecode(\"[yes, 'no', 010, 0x10, 1_0, ~, 2001-1-2]\")",
      [true, "no", 10, 16, "1_0", null, "2001-01-02T00:00:00Z"],
    ],
    ['yamldecode("a: &x {k: 1}\\nb:\\n  k: 2\\n  <<: *x\\non: 3")', { a: { k: 1 }, b: { k: 1 }, true: 3 }],
    ['yamldecode("\\ufeffa: |\\r\\n  x\\r\\nb: |\\r\\n  z")', { a: "x\n", b: "z" }],
    ['yamldecode("a: |-\\n  yes\\n")', { a: "true" }],
    ['yamldecode("# nothing")', ERROR],
    ['yamldecode("a: 1\\n---\\nb: 2")', ERROR],
    ['yamlencode({ b = [1, { c = "x\\ny" }], a = {} })', '"a": {}\n"b":\n- 1\n- "c": |-\n    x\n    y\n'],
    ['yamlencode(format("%080d tail", 0))', `"${"0".repeat(80)}\n  tail"\n`],
    ["yamlencode(1)", "1\n...\n"],
  ],
  hashes: [
    ['md5("a")', "0cc175b9c0f1b6a831c399e269772661"],
    ['base64sha256("a")', "ypeBEsobvcr6wjGzmiPcTaeG7/gUfE5yuYB3ha/uSLs="],
    ['uuidv5("dns", "a")', "4f3f2898-69e3-5a0d-820a-c4e87987dbce"],
    ['uuidv5("other", "a")', ERROR],
  ],
  network: [
    ['cidrsubnet("010.1.2.3/16", 8, 2)', "10.1.2.0/24"],
    ['cidrsubnet("fd00::/16", 64, 1)', "fd00::1:0:0:0/80"],
    ['cidrsubnet("10.0.0.0/16", 1, 2)', ERROR],
    ['cidrsubnets("10.0.0.0/16", 4, 8, 4)', ["10.0.0.0/20", "10.0.16.0/24", "10.0.32.0/20"]],
    ['cidrsubnets("10.0.0.0/16", 1, 1, 1)', ERROR],
    ['[cidrhost("10.0.0.0/24", -2), cidrnetmask("10.0.0.0/12")]', ["10.0.0.254", "255.240.0.0"]],
    ['[cidrcontains("10.0.0.0/8", "10.1.0.0/16"), cidrcontains("10.0.0.0/8", "11.0.0.0")]', [true, false]],
  ],
  time: [
    [
      "formatdate(\"EEE, D MMM YY H:mmaa 'o''clock' ZZZ\", \"2024-02-29T00:05:00Z\")",
      "Thu, 29 Feb 24 12:05am o'clock UTC",
    ],
    ['formatdate("YYY", "2024-02-29T00:05:00Z")', ERROR],
    ['timeadd("2024-03-01T00:00:00+05:30", "-1h0.5s")', "2024-02-29T22:59:59+05:30"],
    ['timeadd("2023-02-29T00:00:00Z", "1h")', ERROR],
    ['timecmp("2024-01-01T01:00:00+01:00", "2024-01-01T00:00:00Z")', 0],
  ],
  files: [
    ['[file("a.txt"), filebase64("bytes.bin"), fileexists("none")]', ["héllo\r\n", "/wA=", false]],
    ['filemd5("a.txt") == md5(file("a.txt"))', true],
    ['file("bytes.bin")', ERROR],
    ['file("none")', ERROR],
    ['fileset(".", "**/*.txt")', ["a.txt", "sub/deep/.c.txt"]],
    ['fileset("sub", "(b).{json,yml}")', ["(b).json"]],
    ['fileset("sub", "../?.txt")', ["../a.txt"]],
    ['templatefile("list.tftpl", { xs = [1, 2] })', "- 1\n- 2\n"],
    ['templatefile("list.tftpl", {})', ERROR],
    ['[for text in ["a$${x}"] : templatestring(text, { x = 1 })]', ["a1"]],
    ['[basename("a/b/"), dirname("a/b/"), dirname("a"), abspath("/a/../b/")]', ["b", "a/b", ".", "/b"]],
  ],
  types: [
    ['[tostring(1), tonumber("1e2"), tobool("true"), tostring(null)]', ["1", 100, true, null]],
    ['[tolist([1, "a"]), toset([2, 1, 2]), tomap({ a = 1, b = "x" })]', [["1", "a"], [1, 2], { a: "1", b: "x" }]],
    ['tonumber("a")', ERROR],
    ["nonsensitive(sensitive(1))", 1],
  ],
};

describe.each(Object.entries(FAMILIES))("%s", (_, table) => {
  test.each(table)("%s", (text, expected) => {
    const value = attempt(() => run(text));
    expect(value instanceof Invalid ? ERROR : toPlain(value)).toEqual(expected);
  });
});

test("rsadecrypt undoes PKCS #1 v1.5 encryption", () => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const secret = publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from("héllo"));
  const names = {
    secret: string(secret.toString("base64")),
    pem: string(privateKey.export({ type: "pkcs1", format: "pem" })),
  };
  expect(toPlain(run("rsadecrypt(secret, pem)", names))).toBe("héllo");
});

test.each([
  ["timestamp()", { cause: "function", name: "timestamp" }],
  ['provider::aws::arn_parse("a")', { cause: "function", name: "provider::aws::arn_parse" }],
  ['base64gzip("a")', { cause: "function", name: "base64gzip" }],
  ['abspath("a")', { cause: "function", name: "abspath" }],
  ['pathexpand("~/a")', { cause: "function", name: "pathexpand" }],
  ['yamldecode("a: [")', { cause: "function", name: "yamldecode" }],
  ['templatefile("nested.tftpl", {})', { cause: "function", name: "templatefile" }],
  ['file("/outside")', { cause: "file", name: "/outside" }],
  ['join("-", ["a", id])', NAMES.id.gap],
  ["length(flatten([[1], id]))", NAMES.id.gap],
  ["length(toset([1, id]))", NAMES.id.gap],
  ["coalesce(1, id)", NAMES.id.gap],
])("%s is a gap", (text, gap) => {
  expect(gapIn(run(text))).toEqual(gap);
});

test("two reads of a file that is refused are not taken to be equal", () => {
  expect(run('file("/outside")').id).not.toBe(run('file("/outside")').id);
  expect(run("upper(id)").id).toBe(run("upper(id)").id);
});

test.each([
  ['merge({ id = id }, { name = "x" }).name', "x"],
  ['lookup({ id = id, name = "x" }, "name", id)', "x"],
  ["length(concat([id], [1]))", 2],
  ["keys(tomap({ id = id }))", ["id"]],
  ['zipmap(["id", "n"], [id, 1]).n', 1],
  ["flatten([[{ id = id, n = 1 }]])[0].n", 1],
  ['coalesce("x", id)', "x"],
  ['setproduct([{ id = id }], ["x"])[0][1]', "x"],
  ['templatefile("list.tftpl", { xs = [1], unused = id })', "- 1\n"],
])("%s does not need its unknown part", (text, expected) => {
  expect(toPlain(run(text))).toEqual(expected);
});

const labelsOf = (from) => (from ? [...(from.label ? [from.label] : []), ...from.parts.flatMap(labelsOf)] : []);

test.each([
  ["merge(a, b).name", ["a", "a.name"]],
  ["merge(a, b).size", ["b", "b.size"]],
  ["length(merge(a, b))", ["a", "b"]],
  ["keys(a)", ["a"]],
  ["lookup(a, key, b.zone)", ["a", "a.name", "key"]],
  ["lookup(b, key, 1)", ["b", "key"]],
  ["element(values(a), 1)", ["a", "a.size"]],
  ["coalesce(a.name, b.zone)", ["a", "a.name"]],
  ["jsonencode(a)", ["a", "a.name", "a.size"]],
  ['templatefile("list.tftpl", { xs = [a.name], unused = b })', ["a", "a.name", "list.tftpl"]],
  ['try(file("none"), "")', ["none"]],
])("%s is made from %j", (text, labels) => {
  expect([...new Set(labelsOf(provenanceOf(run(text))))].sort()).toEqual(labels);
});

const ALIASES = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`).join("\\n");

test.each([
  "setproduct(range(1000), range(1000), range(1000))",
  'indent(1e12, "a")',
  'formatlist("%999999d", range(1000))',
  'replace(format("%99999s", ""), "", format("%99999s", ""))',
  'replace(format("%99999s", ""), "/ /", format("%99999s", ""))',
  'join(format("%999999s", ""), range(1000))',
  `yamldecode("a0: &a0 1\\n${ALIASES}")`,
])("%s stops at the limit", (text) => {
  expect(() => run(text)).toThrow(LimitReached);
});
