// Compiles one entry, with all that it imports, to one script that people can read.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";
import { parseSync, transformSync } from "rolldown/utils";
import { asLibrary, asProgram } from "./join.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, "/");

/** The last column of a fact is its source. No run reads it, and it is a quarter of the catalog for V8 to scan. */
const withoutSources = (text) => text.replace(/^([^#\n].*?)\t+[^\t\n]*$/gm, "$1");

/** A catalog file is imported as `?raw` text, which vitest knows too. A template literal keeps its lines. */
const catalogText = {
  name: "catalog-text",
  // The path is kept relative so that the checkout's location cannot reach the bundle.
  resolveId: { filter: { id: /\?raw$/ }, handler: (id, importer) => fromRoot(resolve(dirname(importer), id)) },
  load: {
    filter: { id: /\?raw$/ },
    handler(id) {
      const text = withoutSources(readFileSync(join(ROOT, id.replace("?raw", "")), "utf8"));
      return { code: `export default \`${text.replace(/[\\`]|\$\{/g, "\\$&")}\`;`, moduleType: "js" };
    },
  },
};

/** rolldown keeps only doc comments, so our line comments become those. */
const lineComments = {
  name: "line-comments",
  transform: {
    filter: { id: /\.ts$/ },
    handler: (code, id) =>
      parseSync(id, code)
        .comments.filter(({ type }) => type === "Line")
        .reduceRight(
          (text, { start, end, value }) =>
            `${text.slice(0, start)}/**${value.replaceAll("*/", "* /")} */${text.slice(end)}`,
          code,
        ),
  },
};

/** Most runs need none of these, and setting them all up takes longer than judging a small plan. */
const SELDOM_USED = /^(yaml|re2js|csv-parse|semver|ipaddr\.js|tinyglobby|@secretlint|node:zlib|node:v8)(\/|$)/;

/**
 * Turns each use of such a module into a `require`, which rolldown runs the first time that it is reached.
 * The source cannot say so itself: it is made of ES modules, and most stages cannot wait for an `import()`.
 */
const loadOnUse = {
  name: "load-on-use",
  transform: {
    filter: { id: /\.ts$/ },
    handler(code, id) {
      const imports = parseSync(id, code).module.staticImports.filter(
        ({ moduleRequest, entries }) => SELDOM_USED.test(moduleRequest.value) && entries.some(({ isType }) => !isType),
      );
      if (imports.length === 0) return null;
      // Those with a default export are CommonJS, where it is the whole module.
      const uses = imports.flatMap(({ moduleRequest, entries }) =>
        entries.map(({ importName: { kind, name }, localName }) => [
          localName.value,
          `require("${moduleRequest.value}")${kind === "Name" ? `.${name}` : ""}`,
        ]),
      );
      const rest = imports.reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), code);
      const { code: compiled, errors } = transformSync(id, rest, { define: Object.fromEntries(uses) });
      if (errors.length > 0) throw new AggregateError(errors, `${id} does not compile.`);
      return { code: compiled, moduleType: "js" };
    },
  },
};

/** Node reads a file in ASCII sooner, and no character in it can hide from a reader. */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** `inputs` are the files that went into it. */
export async function compile(input, { isLibrary = false } = {}) {
  const bundler = await rolldown({
    cwd: ROOT,
    input,
    platform: "node",
    // Gives the same paths, and so the same bytes, where node_modules is a link.
    resolve: { symlinks: false },
    // The libraries find only Node's own modules from their URL, so any file will do.
    transform: { target: "node20", define: { "import.meta.url": "process.execPath" } },
    // Constants keep their names, and V8 compiles no module before it is wanted.
    optimization: { inlineConst: false, pifeForModuleWrappers: false },
    checks: { ineffectiveDynamicImport: false },
    // A program's later parts take what they need from the first, which then stays in one piece.
    preserveEntrySignatures: isLibrary && "strict",
    plugins: [catalogText, lineComments, loadOnUse],
  });
  const { output } = await bundler.generate({
    format: "cjs",
    // `import` would take the names that the parts pass to each other for a library's own.
    codeSplitting: !isLibrary,
    chunkFileNames: "[name].js",
    // The default would still fold one statement into another.
    minify: false,
    dynamicImportInCjs: false,
    strict: false,
  });
  await bundler.close();
  const modules = output.flatMap((part) => Object.entries(part.modules));
  return {
    text: inAscii(isLibrary ? asLibrary(output) : asProgram(output)),
    inputs: modules.flatMap(([id, { code }]) => (code ? fromRoot(id) : [])),
  };
}
