// Builds dist/. `--check` compares instead of writing; `--out DIR` names another folder; `--no-library` saves time.
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, ROOT } from "./bundle/compile.js";
import { licences } from "./bundle/licences.js";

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
    chmodSync(join(out, name), text.startsWith("#!") ? 0o755 : 0o644);
  }
}

async function library() {
  const { declarations } = await import("./bundle/declarations.js");
  const { text } = await compile("src/index.ts", { isLibrary: true });
  return { "index.js": text, "index.d.ts": await declarations("src/index.ts") };
}

const { values } = parseArgs({
  options: {
    check: { type: "boolean" },
    "no-library": { type: "boolean" },
    out: { type: "string", default: join(ROOT, "dist") },
  },
});
const [action, cli] = await Promise.all([compile("src/action.ts"), compile("src/cli.ts")]);
const files = {
  "action.js": action.text,
  "cli.js": cli.text,
  ...(!values["no-library"] && (await library())),
  "package.json": '{ "type": "commonjs" }\n',
  "licenses.txt": licences([...action.inputs, ...cli.inputs]),
};
(values.check ? check : write)(files, values.out);
