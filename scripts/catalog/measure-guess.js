// How well the guess from names and attributes alone finds the types that the catalog lists as stateful.
import { guessStateful, matches, readFacts } from "./product.js";
import { CURRENT, schemaOf } from "./providers.js";

const facts = readFacts().filter(({ kind, when }) => kind === "stateful" && when === "");

for (const provider of ["aws", "azurerm", "google"]) {
  const types = Object.entries(schemaOf(provider, CURRENT[provider]).resources).map(([type, { block }]) => {
    const names = Object.keys({ ...block.attributes, ...block.block_types });
    const allSet = Object.fromEntries(names.map((name) => [name, 1]));
    return { listed: facts.some((fact) => matches(fact.type, type)), guessed: guessStateful(type, allSet) };
  });
  const share = (listed) => {
    const group = types.filter((type) => type.listed === listed);
    const guessed = group.filter((type) => type.guessed).length;
    return `${guessed} of ${group.length} (${Math.round((100 * guessed) / group.length)}%)`;
  };
  console.log(
    `${provider} ${CURRENT[provider]}: finds ${share(true)} stateful types, and flags ${share(false)} others`,
  );
}
