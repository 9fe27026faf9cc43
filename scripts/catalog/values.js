// Made-up configurations that fit a schema.

export const isScalar = ({ kind }) => ["string", "number", "bool"].includes(kind);
export const isArgument = (field) => Boolean(field.required || field.optional || field.typed);

function emptyOf({ block, kind }) {
  if (!block || kind === "object") return null;
  return kind === "map" ? {} : [];
}

/**
 * An object with one element in each block that is required or that `wanted` accepts by its top-level name.
 * `valueOf(path, field)` gives every other argument its value, or undefined to leave it unset.
 */
export function build(fields, wanted, valueOf, prefix = "") {
  const entries = [...fields].map(([name, field]) => {
    const path = prefix + name;
    if (!isArgument(field) || path === "id" || path === "timeouts") return [name, emptyOf(field)];
    if (!field.fields || field.kind === "map") return [name, valueOf(path, field) ?? emptyOf(field)];
    if (!field.required && !wanted(path.split(".")[0])) return [name, emptyOf(field)];
    const inner = build(field.fields, wanted, valueOf, `${path}.`);
    return [name, field.kind === "object" ? inner : [inner]];
  });
  return Object.fromEntries(entries);
}

/** The value at a path of an object from `build`, or of a plan for it. */
export function valueAt(value, path) {
  const only = (one) => (Array.isArray(one) ? (one.length === 1 ? one[0] : undefined) : one);
  return path.split(".").reduce((one, name) => only(one)?.[name], value);
}
