import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";
import { analyse } from "../support/plan.ts";
import { readPlan } from "../support/read.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { report } from "./build.ts";

const cwd = fileURLToPath(new URL("../fixtures/recorded", import.meta.url));

it.each(globSync("*/plan.json", { cwd }))("%s: every change is named, and no loss is folded or green", (file) => {
  const plan = analyse(readPlan(readFileSync(`${cwd}/${file}`, "utf8")), { name: "plan" });
  const markdown = renderMarkdown(report(plan, "never")).replaceAll("\\|", "|");
  for (const { address, loss } of plan.changes) {
    expect(loss ? markdown.replace(/<details[^]*?<\/details>/g, "") : markdown).toContain(address);
    if (loss) expect(markdown).toMatch(/^### (⚠️|⛔) .* would be (destroyed|replaced|dropped)/);
  }
});
