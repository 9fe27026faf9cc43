import fc from "fast-check";

/** Words that look like the syntax of a text plan, and some that only differ in spelling. */
const WORDS = [
  ...["a", "A", "b", "", " ", "1", "1.0", "true", "null", 'say "hi"', "back\\slash", "日本語🚀", "\u001b[31m", "\t"],
  ...["EOT", "}", "]", ")", "{", "a = b", "- x", "+ x", "x -> y", "# forces replacement", "(known after apply)"],
  ...["(sensitive value)", "Plan: 0 to add, 0 to change, 0 to destroy.", "# a.b will be created", "Error: x"],
];
const word = fc.constantFrom(...WORDS);
const lines = fc.tuple(fc.array(word, { minLength: 2, maxLength: 4 }), fc.constantFrom("\n", "\n", "\r\n"));

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, fc.integer({ min: -2, max: 2 }), fc.boolean(), fc.constant(null)),
    lines.map(([parts, end]) => parts.join(end)),
    fc.array(tie("value"), { maxLength: 6 }),
    fc.dictionary(word, tie("value"), { maxKeys: 4, noNullPrototype: true }),
    fc.array(tie("value"), { maxLength: 3 }).map((inner) => JSON.stringify(inner)),
  ),
}));

/** Changes one place in a value: `choice` picks where and how. */
function edit(old, choice, other) {
  const next = Math.floor(choice / 7);
  if (typeof old === "string" && old.startsWith("[") && old.length > 1) {
    const inner = JSON.parse(old);
    return choice % 3 === 0 ? JSON.stringify(inner, null, 1) : JSON.stringify(edit(inner, next, other));
  }
  if (typeof old === "string") return [old.toUpperCase(), `${old}\n`, `${old}\nb`, other][choice % 4];
  if (Array.isArray(old) && old.length > 0) {
    const at = next % old.length;
    const rest = old.toSpliced(at, 1);
    return [[...rest, old[at]], rest, [other, ...old]][choice % 5] ?? old.with(at, edit(old[at], next, other));
  }
  const keys = typeof old === "object" && old !== null ? Object.keys(old) : [];
  const key = keys[next % keys.length];
  return key === undefined ? other : { ...old, [key]: edit(old[key], next, other) };
}

/** Pairs of a value and a small edit of it, the same on every run. */
export function edits(count, seed = 1) {
  const pairs = fc
    .tuple(value, fc.noBias(fc.nat()), value)
    .map(([before, choice, other]) => ({ before, after: edit(before, choice, other) }));
  return fc.sample(fc.noBias(pairs), { numRuns: count, seed });
}
