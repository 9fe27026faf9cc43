import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { execute, folderWith, ROOT, succeed } from "../support/process.ts";
import { pathWith } from "./lab.ts";

const SOURCES = {
  async "npm pack"(env) {
    const folder = folderWith();
    await succeed("npm", ["pack", "--pack-destination", folder], { env });
    return join(folder, readdirSync(folder)[0]);
  },

  /** A repository of the working tree, so that changes count before they are committed. */
  async "a git URL"(env) {
    const cwd = folderWith();
    const listed = await succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    const files = listed.split("\0").filter((file) => file !== "" && existsSync(join(ROOT, file)));
    for (const file of files) cpSync(join(ROOT, file), join(cwd, file));
    const author = ["-c", "user.name=writer", "-c", "user.email=writer@example.com"];
    for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "Release"]]) {
      await succeed("git", args, { cwd, env });
    }
    return `git+file://${cwd}`;
  },
};

const USE = `analyze({ plans: [process.argv[2]] }).then((report) => process.stdout.write(render(report, "text")));`;
const TYPED = `import { analyze, render, type ChangeReport, type Report } from "plansift";
export async function use(): Promise<string> {
  const report: Report = await analyze({ plans: ["tfplan"], failOn: ["risky"], prNumber: 1 });
  const changes: ChangeReport[] = report.plans.flatMap((plan) => plan.changes);
  // @ts-expect-error There is no such verdict.
  changes.some(({ verdict }) => verdict === "fine");
  // @ts-expect-error There is no such option.
  await analyze({ plans: [], failon: "never" });
  // @ts-expect-error There is no such format.
  return render(report, "html");
}`;
const CONSUMERS = {
  "use.mjs": `import { analyze, render } from "plansift";\n${USE}`,
  "use.cjs": `const { analyze, render } = require("plansift");\n${USE}`,
  "typed.mts": TYPED,
  "typed.cts": TYPED,
};

describe.each([20, 24])("on Node %i", (major) => {
  test.each(Object.keys(SOURCES))("the CLI and the library work when installed from %s", async (source) => {
    const env = { PATH: pathWith(`node${major}`), HOME: folderWith(), npm_config_update_notifier: "false" };
    const cwd = folderWith({ "package.json": "{}", ...CONSUMERS });
    expect(await succeed("node", ["--version"], { env })).toMatch(`v${major}.`);

    await succeed("npm", ["install", "--no-audit", "--no-fund", await SOURCES[source](env)], { cwd, env });
    expect(readdirSync(join(cwd, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["plansift"]);

    const example = "node_modules/plansift/examples/plans/separator.json";
    const { code, stdout, stderr } = await execute(join(cwd, "node_modules/.bin/plansift"), [example], { cwd, env });
    expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
    expect(stdout).toContain("aws_db_instance.orders");
    expect(stdout).toContain("random_pet.db_user");

    for (const file of ["use.mjs", "use.cjs"])
      expect(await execute("node", [file, example], { cwd, env })).toEqual({ code: 0, stdout, stderr: "" });
    const tsc = [join(ROOT, "node_modules/typescript/bin/tsc"), "--strict", "--noEmit", "--module", "node16"];
    await succeed("node", [...tsc, "--lib", "es2022", "typed.mts", "typed.cts"], { cwd, env });
    expect(existsSync(join(cwd, "node_modules/plansift/schema/report.schema.json"))).toBe(true);
  });
});
