// The product's own reading of catalog files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../bundle/compile.js";
import { importSource } from "../bundle/source.js";

export const DATA = join(ROOT, "src/catalog/data");

export const { alternatives, matches, matchesStars } = await importSource("src/catalog/pattern.ts");
export const { guessStateful } = await importSource("src/catalog/guess-stateful.ts");
const { factLines, parseFact } = await importSource("src/catalog/fact.ts");

/** Every fact in the files of a folder and below it, with the file and line that state it. */
export function readFacts(folder = DATA) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".tsv"));
  return files.sort().flatMap((file) =>
    readFileSync(join(folder, file), "utf8")
      .split("\n")
      .flatMap((line, index) =>
        factLines(line).map(() => {
          const at = `${file}:${index + 1}`;
          try {
            return { ...parseFact(line), file, at };
          } catch (error) {
            throw new Error(`${at}: ${error.message}`, { cause: error });
          }
        }),
      ),
  );
}
