import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Writes a program that records how it was started and then runs `body`. Gives a function that lists those records. */
export function standIn(path, body) {
  const log = `${path}.calls`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    `#!${process.execPath}
const fs = require("node:fs");
const args = process.argv.slice(2);
const modeOf = (path) => (fs.existsSync(path) ? fs.statSync(path).mode & 0o777 : undefined);
const modes = [args.at(-1), require("node:path").dirname(args.at(-1))].map(modeOf);
const call = { args, modes, pid: process.pid, cwd: process.cwd(), env: process.env, stdin: fs.readFileSync(0, "utf8") };
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify(call) + "\\n");
${body}
`,
  );
  chmodSync(path, 0o755);
  return () =>
    (existsSync(log) ? readFileSync(log, "utf8").split("\n").slice(0, -1) : []).map((line) => JSON.parse(line));
}

export const prints = (file) => `process.stdout.write(fs.readFileSync(${JSON.stringify(file)}));`;

export const fails = (message, version = "") => `
if (args[0] === "version") console.log(${JSON.stringify(version)});
else { console.error(${JSON.stringify(message)}); process.exitCode = 1; }`;
