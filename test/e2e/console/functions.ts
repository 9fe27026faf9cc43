import { constants, generateKeyPairSync, publicEncrypt } from "node:crypto";
import { gzipSync } from "node:zlib";
import { between, hcl, mostly, oneOf, quote, some, texts, words } from "./random.ts";
import { lines } from "./syntax.ts";
import * as v from "./values.ts";

const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const encrypted = () =>
  `"${publicEncrypt({ key: publicKey, padding: constants.RSA_PKCS1_PADDING }, Buffer.from(v.word())).toString("base64")}"`;

const zipped = () => `"${gzipSync(v.text()).toString("base64")}"`;

export const FILES = {
  "key.pem": privateKey.export({ type: "pkcs1", format: "pem" }),
  "a.txt": "héllo\r\n",
  "empty.txt": "",
  "marked.txt": "\ufeffa\n",
  "bytes.bin": Buffer.from([0xff, 0, 0x80]),
  "sub/b.json": '{"a": 1}',
  "sub/deep/c.txt": "c",
  "sub/.hidden": "d",
  "list.tftpl": "%{ for x in a ~}\n  - ${x}\n%{ endfor ~}\n",
  "one.tftpl": "${a}",
  "call.tftpl": '${upper("é")} ${jsonencode(a)} $${b}\n',
};

const text = mostly(v.text, v.anything);
const number = mostly(v.number, v.anything);
const small = mostly(v.small, v.primitive);
const part = mostly(v.word, text);
const strings = mostly(v.sequenceOf(mostly(v.word, v.primitive)), v.anything);
const sequence = mostly(v.sequence, v.anything);
const list = mostly(v.list, v.anything);
const mapping = mostly(v.mapping, v.anything);
const several = (max) =>
  oneOf(...[strings, strings, v.sequenceOf(v.small), sequence].map((one) => some(one, max, ", ", 1)));
const path = texts(...Object.keys(FILES), "missing", "./sub/../a.txt");

const pattern = oneOf(
  words(
    "a [a-z]+ (a)(b)? (?P<x>\\w)(?P<y>.)? ^.* \\d+ \\s* . (?i)É \\pL+ a|b| ( (?P<x>a)(b) \\b $ [^a]*? (?s).+ [[:alpha:]] (a)\\1",
  ),
  "",
);
const verb = oneOf(
  hcl`%${oneOf("", "", words("- + 0 #"), " ")}${oneOf("", between(1, 9))}${oneOf("", "", words(".0 .1 .3"))}${words("s s d d v v q f e g x X o b t E G")}`,
  words("%s %d %v %% %[1]v %[2]s %#v %.2f %03d %z"),
);
const formatted = oneOf(
  hcl`${quote(hcl`a${verb}`)}, ${oneOf(v.number, v.small, v.primitive, v.anything)}`,
  hcl`${quote(some(verb, 2, "-"))}, ${some(oneOf(v.small, v.word, v.listOf(v.small)), 2, ", ", 1)}`,
);
const network = mostly(
  texts(
    "10.0.0.0/16",
    "10.1.2.3/8",
    "192.168.1.0/24",
    "172.16.0.0/30",
    "0.0.0.0/0",
    "1.2.3.4/32",
    "fd00::/56",
    "2001:DB8:0:0:1::/80",
  ),
  texts("010.0.0.0/8", "::ffff:1.2.3.0/120", "10.0.0.0", "10.0.0.0/33"),
);
const time = mostly(
  texts(
    "2024-02-29T23:59:59Z",
    "2018-01-02T03:04:05+05:30",
    "1999-12-31T12:00:00.25-08:00",
    "0001-01-01T00:00:00Z",
    "2024-03-01T00:00:00+00:00",
  ),
  texts("2023-02-29T00:00:00Z", "2024-01-01", "2024-01-01t00:00:00z", "2024-01-01T24:00:00Z"),
);
const json = oneOf(
  hcl`jsonencode(${v.anything})`,
  texts(
    "1e400",
    "1.10",
    "-0",
    ' [1, "a", null] ',
    '{"a":1,"a":2}',
    '"\\ud83d"',
    '"e\\u0301"',
    "{",
    "",
    "01",
    "[1,]",
    "12345678901234567890.5",
    "1 2",
  ),
);
const scalar =
  words(`a yes No on ~ null Null true y 1 -1 +1 1.0 1e3 0x1F 0o17 017 08 1_000 .5 0b11 1:30 2001-01-02 2001-01-02T03:04:05Z
  'a''b' "a\\tb" [] {} [a,1] é = <<`);
const yaml = oneOf(
  hcl`yamlencode(${v.anything})`,
  quote(scalar),
  quote(hcl`${scalar}: ${scalar}\nb:\n  - ${scalar}\n`),
  quote(hcl`a: !!${words("str int float bool null binary")} ${scalar}`),
  texts(
    "",
    "# a\n",
    "---\n",
    "a: &x {b: 1}\nc: *x\nd:\n  <<: *x\n  e: 2\n",
    "a: |\n  b\n  c\nd: >-\n  e\n  f\n",
    "a: 1\na: 2\n",
    "a: 1\n---\nb: 2\n",
    "a: [",
    "a: !x b",
    "\ufeffa: 1\r\n",
  ),
);
const encoding = texts("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-16", "ISO-8859-1", "windows-1252", "latin1", "nope");
const base64 = oneOf(
  hcl`base64encode(${v.text})`,
  hcl`base64encode(${v.text})`,
  texts("YQ", "YQ==\n", "/w==", "YR==", "a-b_", "YQBiAA=="),
);
const each = (names, generator) => Object.fromEntries(names.split(" ").map((name) => [name, generator]));

/** The generator of each function's arguments. */
export const ARGUMENTS = {
  ...each("lower upper title trimspace chomp strrev urlencode base64encode base64gzip", text),
  ...each("md5 sha1 sha256 sha512 base64sha256 base64sha512", text),
  ...each("trim trimprefix trimsuffix startswith endswith strcontains", hcl`${text}, ${part}`),
  ...each("abs ceil floor signum", oneOf(number, hcl`${v.small} / 3`)),
  ...each("min max", some(number, 3)),
  ...each("log pow", hcl`${oneOf(number, v.small, "2", "10")}, ${oneOf(v.small, v.small, "0.5", "10")}`),
  ...each("alltrue anytrue", mostly(v.sequenceOf(mostly(v.boolean, v.primitive)), v.anything)),
  ...each("tostring tonumber tobool", oneOf(v.primitive, v.numeric, v.anything)),
  ...each("length jsonencode sensitive nonsensitive issensitive ephemeralasnull", v.anything),
  ...each("tolist toset distinct flatten reverse", sequence),
  ...each("tomap keys values", mapping),
  ...each("compact sort", strings),
  ...each("concat coalescelist setunion setintersection setproduct", several(3)),
  ...each("format formatlist", formatted),
  ...each("regex regexall", hcl`${quote(pattern)}, ${text}`),
  ...each("basename dirname", quote(some(words("a b.c / / . .. é"), 5, ""))),
  ...each("file filebase64 fileexists filemd5 filesha1 filesha256 filesha512 filebase64sha256 filebase64sha512", path),
  abspath: texts("/a/../b", "/a//b/", "/"),
  pathexpand: texts("a/~", "/a", "", "a/../b"),
  fileset: hcl`${texts(".", "sub", "sub/", "missing")}, ${texts("*.txt", "**/*.txt", "*/*", "**/c.*", "{a,empty}.txt", "[a-c].*", "?.json", "deep/**", ".h*", "sub/**")}`,
  templatefile: hcl`${texts("list.tftpl", "one.tftpl", "call.tftpl", "a.txt", "missing")}, ${mostly(hcl`{ a = ${v.anything} }`, mapping)}`,
  templatestring: hcl`template.text, ${mostly(hcl`{ a = ${v.primitive} }`, mapping)}`,
  yamlencode: oneOf(
    v.anything,
    v.objectOf(quote(scalar)),
    v.objectOf(quote(some(words("calm otter a: #b"), 30, " "))),
    v.tupleOf(quote(lines)),
  ),
  yamldecode: yaml,
  jsondecode: json,
  csvdecode: quote(
    hcl`${oneOf("a,b", "a,b", "a", "a,a", "")}${some(hcl`${oneOf("\n", "\r\n")}${oneOf("1,2", "é, b", '"x,""y","\n"', ",", "", "1", 'a"b,c')}`, 3, "")}`,
  ),
  base64decode: base64,
  base64gunzip: mostly(zipped, texts("YQ", "YQ==", "")),
  textencodebase64: hcl`${text}, ${encoding}`,
  textdecodebase64: hcl`${base64}, ${encoding}`,
  urldecode: oneOf(hcl`urlencode(${v.text})`, texts("a+b", "%", "%zz", "%c3%A9")),
  uuidv5: hcl`${texts("dns", "url", "oid", "x500", "6ba7b810-9dad-11d1-80b4-00c04fd430c8", "a")}, ${text}`,
  rsadecrypt: hcl`${mostly(encrypted, base64)}, ${mostly(hcl`file("key.pem")`, v.word)}`,
  indent: hcl`${small}, ${text}`,
  join: hcl`${part}, ${some(strings, 2, ", ", 1)}`,
  split: hcl`${part}, ${text}`,
  substr: hcl`${text}, ${small}, ${small}`,
  replace: hcl`${text}, ${oneOf(part, quote(hcl`/${pattern}/`))}, ${texts("", "-", "$1", "${1}x", "$1x", "$x", "$$", "$0$")}`,
  parseint: hcl`${mostly(texts("10", "-ff", "FF", "zZ", "+7", "", "1_0", "0x1", "123456789012345678901234567890"), v.primitive)}, ${words("2 10 16 16 36 62 1 63")}`,
  range: some(mostly(oneOf(v.small, v.small, words("0.1 0.5 -1.5 2000")), v.primitive), 3),
  sum: oneOf(v.sequenceOf(number), sequence),
  chunklist: hcl`${sequence}, ${small}`,
  coalesce: oneOf(
    some(oneOf(v.primitive, v.nothing, '""'), 3),
    some(v.anything, 3),
    some(oneOf(v.sequence, "null"), 3),
  ),
  ...each(
    "contains index",
    oneOf(hcl`${strings}, ${v.word}`, hcl`${v.sequenceOf(v.small)}, ${v.small}`, hcl`${sequence}, ${v.anything}`),
  ),
  element: hcl`${list}, ${small}`,
  slice: hcl`${list}, ${oneOf("0", "1", small)}, ${oneOf("1", "2", small)}`,
  lookup: hcl`${mapping}, ${part}${oneOf("", hcl`, ${v.primitive}`, hcl`, ${v.anything}`, ", null")}`,
  matchkeys: oneOf(
    hcl`[${v.primitive}, ${v.word}], [${v.word}, ${v.primitive}], ${strings}`,
    hcl`${list}, ${strings}, ${strings}`,
  ),
  merge: some(mostly(mapping, v.nothing), 3),
  one: oneOf(sequence, v.tupleOf(v.anything, 1)),
  setsubtract: oneOf(hcl`${strings}, ${strings}`, hcl`${sequence}, ${sequence}`),
  transpose: mostly(v.mappingOf(strings), v.anything),
  zipmap: oneOf(
    hcl`[${v.word}, ${v.primitive}], ${words("tolist reverse")}([${v.primitive}, ${v.primitive}])`,
    hcl`${strings}, ${list}`,
  ),
  cidrhost: hcl`${network}, ${oneOf(small, number)}`,
  cidrnetmask: network,
  cidrsubnet: hcl`${network}, ${oneOf(small, "8", "40")}, ${oneOf(small, "255")}`,
  cidrsubnets: hcl`${network}, ${some(mostly(between(1, 8), small), 4)}`,
  cidrcontains: hcl`${network}, ${oneOf(network, texts("10.0.3.4", "fd00::1", "a"))}`,
  formatdate: hcl`${quote(some(mostly(words("YYYY YY MMMM MMM MM M DD D EEEE EEE hh h HH H AA aa mm m ss s ZZZZZ ZZZZ ZZZ Z 'at' '' é"), words("Y x '")), 4, "-"))}, ${time}`,
  timeadd: hcl`${time}, ${texts("1h", "-90m", "1.5h30s", "750ms", "8760h", "0", "1d", "", "1µs", "+2s")}`,
  timecmp: hcl`${time}, ${time}`,
};

export const OPENTOFU_ONLY = ["base64gunzip", "cidrcontains", "urldecode"];
