import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { actionStep } from "../support/action.ts";
import { REPO, startGitHub } from "../support/github.ts";
import { planText, replace } from "../support/plan.ts";
import { folderWith, freshBundles } from "../support/process.ts";
import { hostileText } from "./hostile.ts";
import { mixed } from "./large.ts";
import { expectInertLog } from "./parsed.ts";

const step = actionStep(freshBundles());
const fileOf = ({ changes, module = undefined }) =>
  join(folderWith({ "plan.json": planText(changes, { module }) }), "plan.json");

test("a plan too large for a comment, a summary and a log is told in each", async () => {
  const github = await startGitHub();
  const inputs = { "plan-file": fileOf(mixed(30_000)), "comment-key": "語".repeat(200) };
  const env = { GITHUB_SERVER_URL: github.url, GITHUB_RUN_ID: "42" };
  const { code, log, outputs, summary } = await step(github, inputs, { env });
  const [{ body }] = github.comments;
  expect(code).toBe(1);
  expect(body.length).toBeLessThan(65_536);
  expect(Buffer.byteLength(summary)).toBeLessThan(1_048_576);
  expect(summary.length).toBeGreaterThan(body.length * 5);
  expect(log.length).toBeLessThan(260_000);
  for (const text of [body, summary, log]) {
    expect(text).toMatch(
      /Shortened to fit.*report-file[^]*aws_db_instance\.orders[^]*(\/plansift approve|--approve) \w{16}/,
    );
  }
  expect(body).toContain(`(<${github.url}/${REPO}/actions/runs/42>)`);
  expect(body).toContain(readFileSync(outputs["markdown-file"], "utf8").trimEnd());
  expect(JSON.parse(readFileSync(outputs["report-file"], "utf8")).plans[0].changes).toHaveLength(30_000);
}, 120_000);

test("hostile text in a plan adds no workflow command to the log", async () => {
  const changes = ["\n::error::a", "##[error]a", ...fc.sample(hostileText, 200)].map((text, at) => {
    const [before, after] = [null, text].map((username) => ({ id: text, username, tags: { [text]: username } }));
    return replace(`aws_db_instance.r${at}[${JSON.stringify(text)}]`, before, after, ["username"]);
  });
  const { log } = await step(await startGitHub(), { "plan-file": fileOf({ changes }), "fail-on": "stateful" });
  const ours = /^::stop-commands::(.+)\n([^]*)\n::\1::\n::error::(Blocked .*)\n/;
  expect(log).toMatch(ours);
  expectInertLog(log.replace(ours, "$2\n$3\n"));
}, 60_000);
