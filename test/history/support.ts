import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { runEntry } from "../support/entry.ts";
import { planText, update } from "../support/plan.ts";
import { folderWith } from "../support/process.ts";

/** No rule knows that the service stores `fast` as `turbo`. */
export const quirk = (address = "acme_cache.a", more = {}) =>
  update(address, { id: "c-1", mode: "turbo", ...more }, { id: "c-1", mode: "fast", ...more });

export const cli = (cwd, ...args) => runEntry("cli", args, { cwd });

/** A repository whose `app/` has both plans, and whose `history.json` is what `record` printed for them. */
export async function recordedIn(applied, after = applied, { files = {}, args = [], more = {} } = {}) {
  const plans = { "app/applied.json": planText(applied), "app/plan.json": planText(after, more) };
  const root = folderWith({ ".git/HEAD": "", ...plans, ...files });
  const printed = await cli(root, "record", ...args, "app/applied.json", "app/plan.json");
  writeFileSync(join(root, "history.json"), printed.stdout);
  return { root, ...printed };
}

export async function reportIn(root, ...args) {
  const { code, stdout } = await cli(root, "--format", "json", ...args);
  const report = JSON.parse(stdout);
  return { code, report, changes: report.plans.flatMap(({ changes }) => changes) };
}

export const withHistory = (root, ...args) => reportIn(root, "app/plan.json", "--history", "history.json", ...args);
