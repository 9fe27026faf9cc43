import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { failureLine } from "../../src/run.ts";
import { runFix } from "../../src/run-fix.ts";
import { readFlags } from "../../src/settings/flags.ts";
import { planText, replace } from "./plan.ts";
import { folderWith } from "./process.ts";

/** A database whose name is now written in capitals, which a proven edit fixes. */
export const database = (name, value = '"ORDERS"') =>
  `resource "aws_db_instance" "${name}" {\n  db_name = ${value}\n}\n`;
export function recased(name, { module = "", value = "orders", ...more } = {}) {
  const [before, after] = [value, value.toUpperCase()].map((db_name) => ({ engine: "oracle-se2", db_name }));
  return replace(`${module}aws_db_instance.${name}`, before, after, ["db_name"], more);
}

/** A repository with these files, and a plan of these changes beside them. */
export function fixable(files, changes, more = {}) {
  const cwd = folderWith({ ".git/HEAD": "", ...files, "plan.json": planText(changes, more) });
  return {
    cwd,
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    names: () => readdirSync(cwd).sort(),
    /** `plansift fix`, in this process. */
    async fix(...args) {
      const result = { code: 2, said: "", patch: "" };
      const say = (line) => void (result.said += `${line}\n`);
      const print = async (text) => void (result.patch += text);
      const host = { cwd, env: { PATH: `${cwd}/bin:${process.env.PATH}` }, say, print, log: (_, line) => say(line) };
      try {
        result.code = await runFix(readFlags(["fix", "plan.json", ...args], {}), host);
      } catch (error) {
        say(failureLine(error));
      }
      return result;
    },
  };
}
