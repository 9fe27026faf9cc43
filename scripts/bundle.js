// Builds dist/. `--check` compares instead of writing; `--out DIR` names another folder.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { deflateSync } from "fflate";
import { compact } from "./catalog/compact.js";

const root = fileURLToPath(new URL("..", import.meta.url));

/** Large libraries that most runs never load. Each is bundled by itself, and packed like the data. */
const PACKED_LIBRARIES = /^(undici|@octokit\/rest|@actions\/github|micromark(-extension-gfm)?|yaml|tinyglobby|fflate)$/;

/** Leaves `?packed` files and the large libraries out of the code, and notes them in `wanted`. */
const packing = (wanted) => ({
  name: "packing",
  setup(bundler) {
    // The path is kept relative so that the checkout's location cannot reach the bundle.
    bundler.onResolve({ filter: /\?packed$/ }, ({ path, resolveDir }) => {
      const folder = path.startsWith(".") ? resolveDir : join(root, "node_modules");
      const file = relative(root, resolve(folder, path.slice(0, -"?packed".length)));
      return { path: file.replaceAll(sep, "/"), namespace: "packed" };
    });
    bundler.onLoad({ filter: /./, namespace: "packed" }, ({ path }) => {
      wanted.add(path);
      return { contents: `export default () => __parts.bytes(${JSON.stringify(path)});` };
    });
    bundler.onResolve({ filter: PACKED_LIBRARIES }, ({ path, kind }) =>
      kind === "entry-point" ? undefined : { path, namespace: "library" },
    );
    bundler.onLoad({ filter: /./, namespace: "library" }, ({ path }) => {
      wanted.add(path);
      return { contents: `module.exports = __parts.library(${JSON.stringify(path)});` };
    });
  },
});

// An import of one of Node's modules is hoisted to the top of the bundle and evaluated at start-up, with every lazy
// export. A require() runs only when the code that needs it does.
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind !== "require-call" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    // commander loads this for subcommands, of which there are none.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      importer.includes("commander") ? { path: "unused", namespace: "unused" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

async function compile(entry, format) {
  const wanted = new Set();
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format,
    platform: "node",
    target: "node20",
    define: { "import.meta.url": "__parts.url" },
    legalComments: "none",
    // Gives the same paths, and so the same bytes, where node_modules is a link.
    preserveSymlinks: true,
    plugins: [packing(wanted), lazyBuiltins],
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs), wanted };
}

async function makePart(name) {
  if (PACKED_LIBRARIES.test(name)) return compile(name, "cjs");
  const bytes = readFileSync(join(root, name));
  const text = name.endsWith(".tsv") ? compact(String(bytes), name.includes("generated")) : bytes;
  return { text, inputs: [name], wanted: [] };
}

async function pack(name) {
  const { text, inputs, wanted } = await makePart(name);
  // Node's own zlib gives other bytes from one release or processor to the next.
  return { base64: Buffer.from(deflateSync(Buffer.from(text), { level: 9 })).toString("base64"), inputs, wanted };
}

/** One other character makes Node decode the file slowly. esbuild leaves them in patterns and tagged templates. */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const parts = new Map();

/** One file, in which V8 parses at start-up only the code that most runs need. */
async function bundle(entry) {
  const { text, inputs, wanted } = await compile(`src/${entry}.ts`, "esm");
  const cases = [];
  for (const name of wanted) {
    if (!parts.has(name)) parts.set(name, pack(name));
    const part = await parts.get(name);
    for (const other of part.wanted) wanted.add(other);
    inputs.push(...part.inputs);
    cases.push(`case ${JSON.stringify(name)}:return()=>{//${part.base64}\n};`);
  }
  const lines = [
    "#!/usr/bin/env node",
    '"use strict";',
    // The brackets make V8 compile it at once, where it would otherwise read it twice.
    `const main=(async function(require,__parts){${inAscii(text)}});`,
    `const packed=(function(name){switch(name){\n${cases.sort().join("\n")}\n}});`,
    readFileSync(new URL("bundle/prelude.js", import.meta.url), "utf8").replaceAll("\r\n", "\n"),
  ];
  return { text: lines.join("\n"), inputs };
}

function licence(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .sort()
    .map((file) => readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

function licences(inputs) {
  const folders = inputs.flatMap(
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input.replace(/^packed:/, ""))?.[0] ?? [],
  );
  const texts = [...new Set(folders)].map((folder) => licence(join(root, folder)));
  return `${[...new Set(texts)].sort().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

function check(files, out) {
  const differs = (name) => !existsSync(join(out, name)) || readFileSync(join(out, name), "utf8") !== files[name];
  const present = existsSync(out) ? readdirSync(out) : [];
  const stale = [...new Set([...Object.keys(files), ...present])].filter(differs);
  if (stale.length === 0) return console.log("dist/ matches the source.");
  console.error(`dist/ does not match the source: ${stale.join(", ")}. Run "npm run bundle" and commit the result.`);
  process.exitCode = 1;
}

function write(files, out) {
  mkdirSync(out, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(out, name), text);
    chmodSync(join(out, name), name.endsWith(".js") ? 0o755 : 0o644);
  }
}

const { values } = parseArgs({
  options: { check: { type: "boolean" }, out: { type: "string", default: join(root, "dist") } },
});
const [action, cli] = await Promise.all([bundle("action"), bundle("cli")]);
const files = {
  "action.js": action.text,
  "cli.js": cli.text,
  "package.json": '{ "type": "commonjs" }\n',
  "licenses.txt": licences([...action.inputs, ...cli.inputs]),
};
(values.check ? check : write)(files, values.out);
