// Compiles one entry, with all that it imports, to one script that people can read.
import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";
import { parseSync, transformSync } from "rolldown/utils";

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
const SELDOM_USED = [
  /^(yaml|re2js|csv-parse|semver|ipaddr\.js|protobufjs|tinyglobby|@secretlint|node:zlib|node:v8)(\/|$)/,
  // It builds the schema of the whole report.
  /\/saved\/saved\.ts$/,
];

const isSeldomUsed = (request) => SELDOM_USED.some((pattern) => pattern.test(request));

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
        ({ moduleRequest, entries }) => isSeldomUsed(moduleRequest.value) && entries.some(({ isType }) => !isType),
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

const DOCUMENTED = /^(\/\*\*(?:(?!\*\/)[^])*\*\/)\n(?:export )?(?:const|let|class) (\w+)/gm;

/** In a module that is loaded on first use, rolldown turns declarations into assignments, and drops their comments. */
function withLostComments(code) {
  const restore = (part) => {
    const path = /^\/\/ (src\/\S+\.ts)\n/.exec(part)?.[1];
    const start = part.indexOf("__esmMin(");
    if (path === undefined || start < 0) return part;
    const found = readFileSync(join(ROOT, path), "utf8").matchAll(DOCUMENTED);
    const comments = new Map([...found].map(([, comment, name]) => [name, `${comment.replace(/^/gm, "\t")}\n`]));
    const commented = (line, name) => (comments.get(name) ?? "") + line;
    return part.slice(0, start) + part.slice(start).replace(/^\t(\w+)(?:\$\d+)? = /gm, commented);
  };
  return code
    .split(/^(?=\/\/ (?:src|node_modules)\/)/m)
    .map(restore)
    .join("");
}

/** Node reads a file in ASCII sooner, and no character in it can hide from a reader. */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const BANNER = `#!/usr/bin/env node
// Built by scripts/bundle.js. Each module starts with its path, and licenses.txt lists the libraries.
// This wrapper is valid both as CommonJS and as an ES module, so that a copy of the file runs in any folder.
(async function (require) {
"use strict";
require ??= (await import("node:module")).createRequire(process.execPath);`;
const FOOTER = `})(typeof require === "function" ? require : undefined);`;

const LIBRARY_BANNER = `// Built by scripts/bundle.js. Each module starts with its path, and licenses.txt lists the libraries.
"use strict";`;

/** `inputs` are the files that went into it. A library is plain CommonJS, which `import` can load too. */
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
    plugins: [catalogText, lineComments, loadOnUse],
  });
  const { output } = await bundler.generate({
    format: "cjs",
    codeSplitting: false,
    // The default would still fold one statement into another.
    minify: false,
    dynamicImportInCjs: false,
    strict: false,
    ...(isLibrary ? { postBanner: LIBRARY_BANNER } : { postBanner: BANNER, postFooter: FOOTER }),
  });
  await bundler.close();
  const [{ code, modules }] = output;
  return {
    text: inAscii(withLostComments(code)),
    inputs: Object.keys(modules).flatMap((id) => (modules[id].code ? fromRoot(id) : [])),
  };
}
