// Builds dist/. `--check` compares instead of writing; `--out DIR` names another folder.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { compact } from "./catalog/compact.js";

const root = fileURLToPath(new URL("..", import.meta.url));

// The CommonJS dependencies call require() for Node's own modules, which an ES module does not have.
const REQUIRE =
  'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);';

const rawText = {
  name: "raw-text",
  setup(bundler) {
    // The path is kept relative so that the checkout's location cannot reach the bundle.
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: relative(root, resolve(resolveDir, path.slice(0, -"?raw".length))),
      namespace: "raw",
    }));
    bundler.onLoad({ filter: /./, namespace: "raw" }, ({ path }) => {
      const text = readFileSync(join(root, path), "utf8");
      return { contents: path.endsWith(".tsv") ? compact(text, path.includes("generated")) : text, loader: "text" };
    });
  },
};

const base64Bytes = {
  name: "base64-bytes",
  setup(bundler) {
    bundler.onResolve({ filter: /\?base64$/ }, ({ path }) => ({
      path: `node_modules/${path.slice(0, -"?base64".length)}`,
      namespace: "base64",
    }));
    bundler.onLoad({ filter: /./, namespace: "base64" }, ({ path }) => ({
      contents: readFileSync(join(root, path)),
      loader: "base64",
    }));
  },
};

// An import of one of Node's modules is hoisted to the top of the bundle and evaluated at start-up, with every lazy
// export. A require() runs only when the code that needs it does.
const lazyBuiltins = {
  name: "lazy-builtins",
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
  },
};

async function bundle(entry) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`src/${entry}.ts`],
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
    target: "node20",
    banner: { js: `#!/usr/bin/env node\n${REQUIRE}` },
    legalComments: "none",
    // Gives the same paths, and so the same bytes, where node_modules is a link.
    preserveSymlinks: true,
    plugins: [rawText, base64Bytes, lazyBuiltins],
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, inputs: Object.keys(metafile.inputs) };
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
    (input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input.replace(/^base64:/, ""))?.[0] ?? [],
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
  "licenses.txt": licences([...action.inputs, ...cli.inputs]),
};
(values.check ? check : write)(files, values.out);
