// The product's own reading of catalog files. It is compiled here because Node 20 cannot import TypeScript.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DATA = join(ROOT, "src/catalog/data");

const { outputFiles } = buildSync({
  stdin: {
    contents: 'export * from "./fact.ts"; export * from "./pattern.ts"; export * from "./guess-stateful.ts";',
    resolveDir: join(DATA, ".."),
  },
  bundle: true,
  format: "esm",
  write: false,
});
const compiled = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
export const { alternatives, guessStateful, matches, matchesStars } = compiled;

/** Every fact in the files of a folder and below it, with the file and line that state it. */
export function readFacts(folder = DATA) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".tsv"));
  return files.sort().flatMap((file) =>
    readFileSync(join(folder, file), "utf8")
      .split("\n")
      .flatMap((line, index) =>
        compiled.factLines(line).map(() => {
          const at = `${file}:${index + 1}`;
          try {
            return { ...compiled.parseFact(line), file, at };
          } catch (error) {
            throw new Error(`${at}: ${error.message}`, { cause: error });
          }
        }),
      ),
  );
}
