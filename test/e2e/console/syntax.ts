import { between, hcl, mostly, oneOf, some, words } from "./random.ts";
import * as v from "./values.ts";

const operand = mostly(
  oneOf(v.number, v.small, hcl`length(${v.tupleOf("1", 7)})`, hcl`(${() => arithmetic()})`),
  v.primitive,
);
const arithmetic = oneOf(
  hcl`${operand} ${words("+ - * / %")} ${operand}`,
  hcl`${v.number} ${words("+ - * /")} ${v.number}`,
  hcl`-${operand}`,
);
const failing = oneOf("{}.a", "[][0]", 'tonumber("x")');
const truth = oneOf(
  v.boolean,
  v.boolean,
  mostly(v.boolean, v.primitive),
  oneOf(failing, "null", '"true"', hcl`!${v.boolean}`),
);
const alike = (join) =>
  oneOf(
    ...[v.anything, v.primitive, v.sequence, v.mapping, v.sequenceOf(v.word), v.mappingOf(v.small)].map((one) =>
      join(one),
    ),
  );

const step = oneOf(words(".a .a .b [0] [0] [1] [*] [*].a"), hcl`[${v.primitive}]`);
const record = v.mappingOf(v.sequenceOf(hcl`{ a = ${v.small}, b = [${v.word}] }`));
const inLoop = oneOf("k", "v", "[k, v]", '"${k}-${v}"', "{ (k) = v }", "v == null", v.primitive);
const filter = oneOf("", "", hcl`if k != ${v.word}`, "if v != null", hcl`if ${truth}`, "if can(v.a)");

const strip = oneOf("", "", "~");
const tag = (sign, content) => hcl`${sign}{${strip} ${content} ${strip}}`;
function template(space) {
  const plain = oneOf(
    space,
    space,
    words("a é $ % $${a} %%{b}"),
    tag("$", mostly(oneOf(v.word, v.number, v.boolean), v.anything)),
  );
  const inner = some(
    oneOf(plain, plain, plain, () => part()),
    3,
    "",
  );
  const part = oneOf(
    plain,
    plain,
    hcl`${tag("%", hcl`if ${mostly(v.boolean, v.primitive)}`)}${inner}${oneOf("", hcl`${tag("%", "else")}${inner}`)}${tag("%", "endif")}`,
    hcl`${tag("%", hcl`for k, v in ${oneOf(v.sequenceOf(v.word), v.mappingOf(v.small))}`)}${inner}${tag("$", words("k v"))}${inner}${tag("%", "endfor")}`,
  );
  // A sign just before a sequence would escape it.
  return () => some(part, 5, "")().replace(/(?<=[$%])(?=[$%]+\{~? )/g, "-");
}
export const lines = template(oneOf(" ", "  ", "\n", "\n  ", "\n    ", " \n\n", "\n\t"));

/** The generators of all but function calls. */
export const SYNTAX = {
  arithmetic,
  "numbers as text": hcl`"=\${${arithmetic}}"`,
  comparison: hcl`${operand} ${words("< <= > >= == !=")} ${operand}`,
  equality: oneOf(
    alike((one) => hcl`${one} ${words("== !=")} ${one}`),
    hcl`[for x in [${v.anything}] : [x == x, x == try(tolist(x), tomap(x), tostring(x))]]`,
  ),
  logic: hcl`${some(hcl`${truth} ${words("&& ||")} `, 2, "", 1)}${truth}`,
  conditional: alike(
    (one) => hcl`${mostly(v.boolean, v.primitive)} ? ${mostly(one, failing)} : ${mostly(one, v.nothing)}`,
  ),
  "conditional of collections": hcl`${v.boolean} ? ${v.collection} : ${oneOf("[]", "{}", "null", v.collection)}`,
  member: hcl`(${oneOf(v.anything, record, v.list, v.mapping)})${some(step, 2, "", 1)}`,
  splat: oneOf(
    hcl`(${v.anything})${words("[*] .*")}${some(step, 1, "")}`,
    hcl`${v.sequenceOf(hcl`{ a = ${v.listOf(hcl`{ b = [${v.small}] }`)} }`)}${words("[*] .*")}.a${words("[*] [0] .0 [*]")}${words(".b .b[0] .b[*] [0]")}`,
  ),
  "object keys": hcl`{ ${some(hcl`${oneOf(v.key, hcl`(${v.primitive})`, words("1 true null 1.50"))} = ${v.primitive}`, 4)} }`,
  "for tuple": hcl`[for k, v in ${mostly(v.collection, v.anything)} : ${inLoop} ${filter}]`,
  "for object": hcl`{ for k, v in ${v.collection} : ${oneOf("k", "k", "v", v.word)} => (${inLoop})${oneOf("", "...")} ${filter} }`,
  "for index": hcl`[for k, v in ${v.tupleOf("1", 7)} : k ${words("/ * % -")} ${oneOf(between(1, 9), "length([1, 2, 3])", "0.1")}]`,
  template: hcl`"${template(oneOf(" ", "  ", "\\n", "\\t "))}"`,
  heredoc: hcl`<<${oneOf("", "-", "-")}EOT\n${oneOf("", "  ", "    ")}${lines}\n  EOT\n`,
  try: hcl`try(${some(oneOf(failing, hcl`(${v.anything})${step}`), 3, ", ", 1)})`,
  can: hcl`can((${v.anything})${step})`,
  expansion: hcl`${words("max core::min concat coalesce")}(${mostly(v.sequence, v.anything)}...)`,
  convert: oneOf(
    hcl`convert(${v.anything}, ${v.type})`,
    hcl`convert(${v.sequence}, ${words("list set")}(${oneOf("any", "string", v.type)}))`,
    hcl`convert(${v.mapping}, ${oneOf(v.objectType, "map(any)", hcl`map(${v.type})`)})`,
  ),
  defaults: oneOf(
    hcl`convert(${v.sequenceOf(mostly(v.mappingOf(mostly(v.primitive, "null")), "null"))}, ${words("list set")}(${v.objectType}))`,
    hcl`convert(${v.mappingOf(v.objectOf(oneOf(v.small, "null", "{}")))}, map(${v.objectType}))`,
  ),
};
