import { between, hcl, mostly, oneOf, quote, some, texts, words } from "./random.ts";

const piece = oneOf(
  words(
    "a b ab A Z calm Otter 0 1 42 - _ . , / : = + % $ & < ' \" \\ # é É ß ǆ İ Σ ж 日本 🚀 👩‍👩‍👧 🇩🇪 e\u0301 q\u0301 ～",
  ),
  words("a b c"),
  oneOf(" ", " ", "\n", "\r\n", "\t", "\u00a0", "\u2028", "\ufeff", "\u0085"),
);

export const word = texts("a", "b", "c", "B", "ab", "", "10", "9", "é", "🚀", "～");
export const text = oneOf(word, quote(some(piece, 3, "")), quote(some(piece, 8, "")));
export const small = between(-2, 5);
export const number = oneOf(
  small,
  between(-300, 70_000),
  words("0.1 0.2 0.5 1.5 2.5 -0.75 3.14159 100.005 1e3 1e-7 1e21 0.000123 9007199254740993 18446744073709551616"),
  hcl`${between(-99, 99)}.${between(0, 999)}`,
);
export const boolean = words("true false");
export const nothing = words("null null tostring(null) tonumber(null) tolist(null)");
export const numeric = texts(
  "1",
  "-2",
  "1.50",
  "007",
  "1e2",
  ".5",
  "5.",
  "+3",
  " 1",
  "0x10",
  "1_0",
  "true",
  "false",
  "0",
);
export const primitive = oneOf(text, word, number, small, boolean, mostly(numeric, nothing));

export const key = oneOf(words("a b c"), words("a b c"), texts("B", "é", "10", "9", "a b", "🚀", "～"));
export const tupleOf = (element, max = 4) => hcl`[${some(element, max)}]`;
export const objectOf = (element) => hcl`{ ${some(hcl`${key} = ${element}`, 3)} }`;
export const listOf = (element) => oneOf(tupleOf(element), hcl`tolist(${tupleOf(element)})`);
export const sequenceOf = (element) => oneOf(listOf(element), listOf(element), hcl`toset(${tupleOf(element)})`);
export const mappingOf = (element) => oneOf(objectOf(element), objectOf(element), hcl`tomap(${objectOf(element)})`);

/** A collection whose members are mostly of one kind. */
const around = (wrap) =>
  oneOf(
    ...[word, word, small, number, boolean, primitive, mostly(word, nothing)].map(wrap),
    wrap(tupleOf(word, 2)),
    wrap(objectOf(small)),
    wrap(hcl`{ a = ${primitive}, b = ${tupleOf(small, 2)} }`),
    wrap(() => anything()),
  );

export const sequence = around(sequenceOf);
export const list = around(listOf);
export const mapping = around(mappingOf);
export const collection = oneOf(sequence, mapping);
export const anything = oneOf(primitive, primitive, mostly(primitive, nothing), sequence, mapping);

const simpleType = words("string string number bool any");
const attributeType = oneOf(
  () => type(),
  hcl`optional(${() => type()})`,
  'optional(string, "x")',
  "optional(number, 7)",
  "optional(any, [1])",
  "optional(list(string), [])",
  'optional(object({ a = optional(string, "y") }), {})',
);
export const objectType = oneOf(
  hcl`object({ a = ${attributeType} })`,
  hcl`object({ a = ${attributeType}, b = ${attributeType} })`,
);
export const type = oneOf(
  simpleType,
  simpleType,
  hcl`${words("list set map")}(${oneOf(simpleType, () => type())})`,
  oneOf(objectType, hcl`tuple([${some(simpleType, 2)}])`),
);
