// Writes src/catalog/data/generated/. Each argument is a provider, with a clone of its repository if its docs are to be
// read: `aws azurerm=../terraform-provider-azurerm`.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../bundle/compile.js";
import { pagesIn } from "./docs.js";
import { factsOf } from "./facts.js";
import { DATA, matches, readFacts } from "./product.js";
import { CURRENT, folderOf, LOOPBACK, schemaOf } from "./providers.js";
import { fieldsOf } from "./schema.js";

/** Planning every type takes minutes, so the result is kept beside the provider. */
function plansOf(name) {
  const file = join(folderOf(name, CURRENT[name]), "planned.json");
  if (!existsSync(file)) {
    const command = [process.execPath, join(ROOT, "scripts/catalog/planned.js"), name];
    writeFileSync(file, execFileSync(LOOPBACK, command, { maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "inherit"] }));
  }
  return JSON.parse(readFileSync(file, "utf8"));
}

const curated = readFacts().filter(({ file }) => !file.startsWith("generated"));

/** A generated line is exact, so it would win over the curated pattern that says otherwise. */
function isOverruled(about, [path, kind, value]) {
  const opposes = (fact) =>
    (kind === "applies" && fact.kind === "matters" && fact.value === value) ||
    (kind === "forces" && fact.kind === "in-place");
  return about.some((fact) => opposes(fact) && matches(fact.attribute, path));
}

function generate(name, clone) {
  const version = CURRENT[name];
  const { resources } = schemaOf(name, version);
  const plans = plansOf(name);
  const pageOf = clone ? pagesIn(clone, version) : () => "";
  const lines = Object.entries(resources).flatMap(([type, { block }]) => {
    const about = curated.filter((fact) => matches(fact.type, type));
    const isStateful = about.some(({ kind }) => kind === "stateful");
    return factsOf({ type, fields: fieldsOf(block), planned: plans[type], page: pageOf(type), isStateful })
      .filter((fact) => !isOverruled(about, fact))
      .map(([path, kind, value, where]) =>
        [type, path, kind, JSON.stringify(value), "", `${name} ${version} ${where}`].join("\t"),
      );
  });
  const head = `# Written by scripts/catalog/generate.js from ${name} ${version}. Do not edit it.`;
  mkdirSync(join(DATA, "generated"), { recursive: true });
  writeFileSync(join(DATA, "generated", `${name}.tsv`), [head, ...[...new Set(lines)].sort(), ""].join("\n"));
  console.log(`${name}: ${new Set(lines).size} facts${clone ? "" : ", none from its docs"}`);
}

const wanted = process.argv.slice(2).map((word) => word.split(/=(.*)/s));
if (wanted.length === 0 || wanted.some(([name]) => !Object.hasOwn(CURRENT, name))) {
  console.error(`Name providers as NAME or NAME=CLONE. The names are: ${Object.keys(CURRENT).join(", ")}.`);
  process.exit(2);
}
for (const [name, clone] of wanted) generate(name, clone);
