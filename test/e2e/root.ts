import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, folderWith, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";
import { terraformEnvironment } from "./terraform.ts";

/** An initialised root module, with what a user does in it. `dist` holds the CLI. */
export async function rootWith(dist, files, { tool = "terraform", providers = { random: "3.4.3" }, env = {} } = {}) {
  const cwd = folderWith(files);
  const stateHome = folderWith({});
  const lab = {
    PATH: pathWith(tool === "tofu" ? "tofu" : "tf115"),
    HOME: cwd,
    XDG_STATE_HOME: stateHome,
    ...terraformEnvironment(providers),
  };
  const options = { cwd, env: { ...lab, ...env } };
  const run = (...args) => succeed(tool, args, options);
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const write = (file, text) => writeFileSync(join(cwd, file), text);
  await run("init");
  return {
    cwd,
    stateHome,
    run,
    read,
    write,
    shell: (command) => execute("sh", ["-c", command], options),
    /** Plans, and gives what Terraform would do to each address and the distinct remedies of plansift's report. */
    async plan() {
      await run("plan", "-out=tfplan");
      write("plan.json", await run("show", "-json", "tfplan"));
      const cli = [join(dist, "cli.js"), "--format", "json", "--fail-on", "never", "plan.json"];
      const [{ changes }] = JSON.parse(await succeed(process.execPath, cli, { cwd })).plans;
      const planned = JSON.parse(read("plan.json")).resource_changes;
      const acting = planned.filter(({ change }) => change.actions.join() !== "no-op");
      const all = changes.flatMap(({ remedies }) => remedies);
      return {
        actions: Object.fromEntries(acting.map(({ address, change }) => [address, change.actions.join()])),
        ids: Object.fromEntries(planned.map(({ address, change }) => [address, change.before?.id])),
        remedies: (kind) => [
          ...new Map(all.filter((one) => one.kind === kind).map((one) => [one.snippet, one])).values(),
        ],
      };
    },
  };
}
