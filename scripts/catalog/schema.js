// One shape for the three ways in which a schema nests: blocks, nested attributes and object types.

/**
 * A field has a `kind` (string, number, bool, dynamic, list, set, map or object), the `fields` of the objects that it
 * holds or the `element` kind of its scalars, and the schema's flags. `typed` marks a field of an object type, for
 * which the schema has no flags.
 */
function fromType(type) {
  if (typeof type === "string") return { kind: type };
  const [kind, inner] = type;
  if (kind === "object") {
    const fields = Object.entries(inner).map(([name, one]) => [name, { ...fromType(one), typed: true }]);
    return { kind, fields: new Map(fields) };
  }
  const element = fromType(inner);
  return { kind, element: element.kind, fields: element.fields };
}

const nested = (mode, block) => ({
  kind: mode === "single" || mode === "group" ? "object" : mode,
  fields: fieldsOf(block),
});

export function fieldsOf({ attributes = {}, block_types = {} }) {
  const fields = new Map();
  for (const [name, { type, nested_type: inner, ...flags }] of Object.entries(attributes)) {
    fields.set(name, { ...flags, ...(inner ? nested(inner.nesting_mode, inner) : fromType(type)) });
  }
  for (const [name, { nesting_mode, block, min_items }] of Object.entries(block_types)) {
    fields.set(name, {
      ...nested(nesting_mode, block),
      block: true,
      deprecated: block.deprecated,
      required: min_items > 0,
      optional: !min_items,
    });
  }
  return fields;
}

/** Every field at any depth, by the name that the catalog gives it. */
export function flatten(fields, prefix = "", into = new Map()) {
  for (const [name, field] of fields) {
    into.set(prefix + name, field);
    if (field.fields && field.kind !== "map") flatten(field.fields, `${prefix}${name}.`, into);
  }
  return into;
}

/** A recursive schema, as those of WAF rules and QuickSight, is written out to thousands of fields. */
export const isHuge = (fields) => flatten(fields).size > 1500;
