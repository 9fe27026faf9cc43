// Checks the catalog's names against the providers' schemas. Arguments name the files to check, as in `aws.tsv`.
import { readFacts } from "./product.js";
import { verify } from "./verify.js";

const files = process.argv.slice(2);
const facts = readFacts().filter(
  ({ file }) => files.length === 0 || files.some((one) => `/${one}`.endsWith(`/${file}`)),
);
if (facts.length === 0) throw new Error(`src/catalog/data has no facts in ${files.join(", ")}.`);

const { checked, wrong, unconfirmed, unchecked } = verify(facts);
const list = (title, lines) => lines.length > 0 && console.log([title, ...lines].join("\n  "));
list("Unchecked, because only a release or a provider that has no build here may have these names:", unconfirmed);
list(
  "Unchecked, because the provider has no schema here:",
  [...unchecked].map(([name, count]) => `${name}: ${count}`),
);
list("Not in the schema. Correct the name, or start the source with a release that had it (`aws 3.4.0 ...`):", wrong);
console.log(`${checked} facts name what exists, and ${wrong.length} do not.`);
process.exitCode = wrong.length > 0 ? 1 : 0;
