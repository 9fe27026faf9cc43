// Writes src/catalog/data/generated/releases.tsv. Each argument is a provider and one of its changelogs, as in
// `google=../google/CHANGELOG.md`. Providers that are not named keep their facts. `--explain` prints each fact's line.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { releasesIn } from "./changelog.js";
import { DATA, matches, readFacts } from "./product.js";
import { CURRENT, OLDER, schemaOf } from "./providers.js";
import { fieldsOf } from "./schema.js";

const FILE = "generated/releases.tsv";

const words = process.argv.slice(2);
const wanted = words.filter((word) => word !== "--explain").map((word) => word.split(/=(.*)/s));
if (wanted.length === 0 || wanted.some(([name, path]) => !Object.hasOwn(OLDER, name) || !path)) {
  console.error(`Name changelogs as NAME=FILE. The names are: ${Object.keys(OLDER).join(", ")}.`);
  process.exit(2);
}

const known = readFacts();
const forcing = known.filter(({ kind, when }) => kind === "forces" && when === "");
const stillForces = ({ type, attribute }) =>
  forcing.some((fact) => matches(fact.type, type) && matches(fact.attribute, attribute));
const isBefore = (a, b) => a.localeCompare(b, "en", { numeric: true }) < 0;
const lineOf = (type, attribute, kind, version, source) =>
  [type, attribute, kind, `"${version}"`, "", source].join("\t");

function linesOf(name) {
  const builds = [...OLDER[name], CURRENT[name]].map((build) => ({ build, ...schemaOf(name, build) }));
  // Only the builds on either side of a release show what its names meant.
  const fieldsFor = (type, version) => {
    const next = builds.findIndex(({ build }) => !isBefore(build, version));
    return (next < 0 ? builds.slice(-1) : [builds[next], ...builds.slice(Math.max(next - 1, 0), next)])
      .filter(({ resources }) => Object.hasOwn(resources, type))
      .map(({ resources }) => fieldsOf(resources[type].block));
  };
  const facts = wanted
    .filter(([provider]) => provider === name)
    .flatMap(([, path]) => releasesIn(readFileSync(path, "utf8"), fieldsFor))
    .filter((fact) => !(fact.kind === "in-place-from" && !isBefore(CURRENT[name], fact.version) && stillForces(fact)));
  if (facts.length === 0) throw new Error(`The files for ${name} give no fact. Check that they are its changelogs.`);
  return facts.map(({ type, attribute, kind, version, line }) => {
    if (words.includes("--explain")) console.log([type, attribute, kind, version, line].join("\t"));
    return lineOf(type, attribute, kind, version, `${name} ${version} changelog`);
  });
}

const names = [...new Set(wanted.map(([name]) => name))];
const kept = known
  .filter(({ file, type }) => file === FILE && !names.includes(type.split("_")[0]))
  .map(({ type, attribute, kind, value, source }) => lineOf(type, attribute, kind, value, source));
const lines = [...new Set([...kept, ...names.flatMap(linesOf)])].sort();
const head = "# Written by scripts/catalog/releases.js. Do not edit it.";
writeFileSync(join(DATA, FILE), [head, ...lines, ""].join("\n"));
console.error(`${lines.length} facts come from changelogs.`);
