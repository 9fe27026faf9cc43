// Writes src/catalog/data/generated/deprecated.tsv from the schemas of the current and the older provider builds.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DATA } from "./product.js";
import { CURRENT, OLDER, schemaOf } from "./providers.js";
import { fieldsOf, flatten, isHuge } from "./schema.js";

/** The newest build that has an argument decides, since a provider may take a deprecation back. */
function linesOf(name) {
  const newest = new Map();
  for (const version of [...(OLDER[name] ?? []), CURRENT[name]]) {
    for (const [type, { block }] of Object.entries(schemaOf(name, version).resources)) {
      const fields = fieldsOf(block);
      for (const [path, { deprecated, optional, required }] of isHuge(fields) ? fields : flatten(fields))
        newest.set(`${type}\t${path}`, deprecated && (optional || required) ? version : undefined);
    }
  }
  return [...newest]
    .filter(([, version]) => version !== undefined)
    .map(([place, version]) => `${place}\tdeprecated\t\t\t${name} ${version} schema`);
}

const lines = Object.keys(CURRENT).flatMap(linesOf).sort();
const head = "# Written by scripts/catalog/deprecated.js. Do not edit it.";
writeFileSync(join(DATA, "generated/deprecated.tsv"), [head, ...lines, ""].join("\n"));
console.log(`${lines.length} arguments are deprecated.`);
