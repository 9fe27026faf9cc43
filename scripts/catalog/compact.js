// What the bundle keeps of a catalog file.

const rowsOf = (file) =>
  file
    .split("\n")
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => line.split("\t", 5));

/** Joins the attributes of which one type says the same. The types keep their order. */
function folded(rows) {
  const groups = new Map();
  for (const [type, attribute, ...said] of rows) {
    const key = [type, attribute === "", ...said].join("\t");
    if (!groups.has(key)) groups.set(key, { type, said, attributes: [] });
    groups.get(key).attributes.push(attribute);
  }
  return [...groups.values()].map(({ type, said, attributes }) => [
    type,
    attributes.length > 1 ? `{${attributes.join(",")}}` : attributes[0],
    ...said,
  ]);
}

/** The facts without comments and sources. Only a generated file is folded, since braces do not nest. */
export function compact(file, isGenerated) {
  const rows = isGenerated ? folded(rowsOf(file)) : rowsOf(file);
  return `\n${rows.map((row) => `${row.join("\t").trimEnd()}\n`).join("")}`;
}
