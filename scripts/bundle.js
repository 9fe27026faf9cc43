// Builds dist/. `--check` compares instead of writing; `--out DIR` names another folder.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { deflateSync } from "fflate";
import { compile, LIBRARIES, ROOT } from "./bundle/compile.js";
import { licences } from "./bundle/licences.js";
import { compact } from "./catalog/compact.js";

const MAIN = "./main.js";

function dataFile(name) {
  const content = compact(readFileSync(join(ROOT, name), "utf8"), name.includes("generated"));
  return { chunks: new Map([[name, content]]), inputs: [name], wanted: [] };
}

function packedCase([name, content]) {
  // Node's own zlib gives other bytes from one release or processor to the next.
  const base64 = Buffer.from(deflateSync(Buffer.from(content), { level: 9 })).toString("base64");
  return `case ${JSON.stringify(name)}:return()=>{//${base64}\n};`;
}

/** One file, in which V8 parses at start-up only the code that every run needs. The rest is packed. */
async function bundle(entry) {
  const { chunks, inputs, wanted } = await compile(`src/${entry}.ts`, MAIN);
  for (const name of wanted) {
    const part = LIBRARIES.test(name) ? await compile(name, name) : dataFile(name);
    for (const [key, content] of part.chunks) chunks.set(key, content);
    for (const other of part.wanted) wanted.add(other);
    inputs.push(...part.inputs);
  }
  const cases = [...chunks].filter(([name]) => name !== MAIN).map(packedCase);
  const lines = [
    "#!/usr/bin/env node",
    '"use strict";',
    // The brackets make V8 compile it at once, where it would otherwise read it twice.
    `const main=(function(module,exports,require,__parts){${chunks.get(MAIN)}\n});`,
    `const packed=(function(name){switch(name){\n${cases.sort().join("\n")}\n}});`,
    readFileSync(new URL("bundle/prelude.js", import.meta.url), "utf8").replaceAll("\r\n", "\n"),
  ];
  return { text: lines.join("\n"), inputs };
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
  options: { check: { type: "boolean" }, out: { type: "string", default: join(ROOT, "dist") } },
});
const [action, cli] = await Promise.all([bundle("action"), bundle("cli")]);
const files = {
  "action.js": action.text,
  "cli.js": cli.text,
  "package.json": '{ "type": "commonjs" }\n',
  "licenses.txt": licences([...action.inputs, ...cli.inputs]),
};
(values.check ? check : write)(files, values.out);
