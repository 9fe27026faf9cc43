import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { render } from "../src/render/render.ts";
import { run } from "../src/run.ts";
import { readFlags } from "../src/settings/flags.ts";
import { startGitHubWithPeople } from "./support/github-approvals.ts";
import { BOT, PR, REPO, TOKENS } from "./support/github.ts";
import { planText, replace, update } from "./support/plan.ts";
import { folderWith, NO_OWN_REPOSITORY, ROOT } from "./support/process.ts";

// What users stored with a release, as that release wrote it. These files are never written again.
const stored = (name) => join(ROOT, "test/fixtures/released/9de1d5a", name);
const textOf = (name) => readFileSync(stored(name), "utf8");

async function plansift(args, env = {}) {
  let report;
  const host = {
    cwd: ROOT,
    env: { ...NO_OWN_REPOSITORY, ...env },
    log: () => undefined,
    show: async (shown) => void (report = shown),
  };
  return { ...(await run(readFlags(args, env), host)), report };
}

const onPullRequest = (github, plan) =>
  plansift(
    [...plan, "--comment", `--repo=${REPO}`, `--pr-number=${PR}`, "--comment-key=live/prod eu", "--head-sha=aaaaaaa"],
    { GITHUB_TOKEN: TOKENS.workflow, GITHUB_API_URL: github.apiUrl },
  );
const PLAN = [stored("plan.json"), "--plan-name=prod"];

describe("from 9de1d5a", () => {
  test("the config file is obeyed", async () => {
    vi.setSystemTime("2027-01-01");
    const changes = [
      replace("acme_ledger.main", { tier: "std" }, { tier: "standard" }, ["tier"]),
      replace("aws_instance.runner", { ami: null }, { ami: "ami-2" }, ["ami"]),
      replace("module.preview.aws_s3_bucket.site", { bucket: "A" }, { bucket: "a" }, ["bucket"]),
      update("acme_firewall.main", { rules: ["a", "b"] }, { rules: ["b", "a"] }),
    ];
    const plan = join(folderWith({ "plan.json": planText(changes) }), "plan.json");
    const { report } = await plansift([plan, `--config-file=${stored("plansift.yml")}`]).finally(vi.useRealTimers);
    expect(Object.fromEntries(report.plans[0].changes.map((one) => [one.address, one]))).toMatchObject({
      "acme_ledger.main": { verdict: "spurious", risky: true },
      "aws_instance.runner": { allowed: { reason: "Runners take the new image every week." } },
      "module.preview.aws_s3_bucket.site": { stateful: false },
      "acme_firewall.main": { verdict: "real" },
    });
  });

  test("the comment is found by its marker, and updated", async () => {
    const github = await startGitHubWithPeople();
    const { id } = github.addComment(BOT, textOf("comment.md"));
    await onPullRequest(github, [join(ROOT, "test/fixtures/recorded/core-no-changes/plan.json")]);
    expect(github.comments).toMatchObject([{ id, body: expect.stringContaining("No changes") }]);
  });

  test.each([[PLAN], [[stored("report.json")]]])("the approval passes its change in %s", async (plan) => {
    const github = await startGitHubWithPeople();
    expect((await onPullRequest(github, plan)).exitCode).toBe(1);
    github.addComment("writer", textOf("approval.txt"));
    expect((await onPullRequest(github, plan)).exitCode).toBe(0);
  });

  describe("approvals of changes that hold secrets", () => {
    const SECRETS = [stored("secrets-plan.json"), "--plan-name=prod"];
    const digits = JSON.parse(textOf("secrets-report.json")).plans[0].changes.map((change) => change.fingerprint);
    const blocking = ({ plans }) => plans[0].changes.filter((change) => change.blocking);
    const names = (changes) => changes.map(({ address }) => address.split(/[.[]/)[1]);
    const savedNow = async () => render((await plansift(SECRETS)).report, "json", {});

    async function approved(plan) {
      const github = await startGitHubWithPeople();
      github.approve("writer", digits.join(" "));
      return { github, ...(await onPullRequest(github, plan)) };
    }

    test.each([
      ["the plan", async () => SECRETS],
      ["a report saved now", async () => [join(folderWith({ "report.json": await savedNow() }), "report.json")]],
    ])("hold in %s, unless the address or the id was hidden", async (_, given) => {
      const plan = await given();
      const { github, report } = await approved(plan);
      expect(names(blocking(report))).toEqual(["hidden_id", "hidden_key"]);
      expect(report.notes).toEqual([expect.stringMatching(`${digits[1]}.*${digits[2]}.*Approve again`)]);
      github.approve(
        "writer",
        blocking(report)
          .map((change) => change.fingerprint)
          .join(" "),
      );
      expect((await onPullRequest(github, plan)).exitCode).toBe(0);
    });

    test("are not given away where that release missed the secret", async () => {
      const json = await savedNow();
      expect(digits.filter((one) => json.includes(one))).toEqual(digits.slice(1, 4));
    });

    test("do not hold for a hidden address in a report saved then", async () => {
      const { report } = await approved([stored("secrets-report.json")]);
      expect(names(blocking(report))).toEqual(["hidden_key"]);
      expect(blocking(report)[0].warnings.join()).toContain("Plan again");
    });
  });

  test.each(["report.json", "report-of-many.json"])("%s opens whole", async (name) => {
    const saved = JSON.parse(textOf(name));
    const { report } = await plansift([stored(name), `--fail-on=${saved.failOn}`]);
    // A weakening was a warning then.
    for (const change of report.plans.flatMap(({ changes }) => changes))
      change.warnings.push(...(change.weakens ?? []).map(({ summary }) => summary));
    expect(JSON.parse(render(report, "json", {}))).toMatchObject(saved);
    const markdown = render(report, "markdown", {});
    for (const { address } of saved.plans.flatMap(({ changes }) => changes.filter((change) => change.loss)))
      expect(markdown).toContain(address);
  });
});

describe("from b31ee4a", () => {
  const [plan, report] = ["plan.json", "report.json"].map((name) => join(ROOT, "test/fixtures/released/b31ee4a", name));
  const saved = JSON.parse(readFileSync(report, "utf8")).plans[0].changes;
  const where = ({ plans }, holds) =>
    plans[0].changes
      .filter(holds)
      .map(({ address }) => address)
      .sort();
  const empty = () => join(folderWith({ "empty.json": planText([]) }), "empty.json");

  test.each([
    [
      [plan, "--plan-name=prod"],
      ["aws_db_instance.weakened", "aws_iam_role.trusting", "aws_lightsail_database.unseen"],
    ],
    [[report], ["aws_db_instance.weakened"]],
  ])("approvals hold in %s, but for what their author may not have seen", async (given, refused) => {
    const github = await startGitHubWithPeople();
    const args = [...given, "--fail-on=new", `--baseline=${empty()}`];
    github.approve("writer", saved.map(({ fingerprint }) => fingerprint).join(" "));
    const { report: now } = await onPullRequest(github, args);
    expect(where(now, ({ blocking }) => blocking)).toEqual(refused);
    expect(now.notes.join()).toContain("weakens a safeguard that this fingerprint does not cover");
    github.approve("writer", now.plans[0].changes.map(({ fingerprint }) => fingerprint).join(" "));
    expect((await onPullRequest(github, args)).exitCode).toBe(0);
  });

  test("a baseline proves the same only what it holds in full", async () => {
    const changed = async (text) => {
      const file = join(folderWith({ "plan.json": text }), "plan.json");
      const { report: now } = await plansift([file, "--plan-name=prod", `--baseline=${report}`]);
      return where(now, ({ baseline }) => baseline !== "same");
    };
    const text = readFileSync(plan, "utf8");
    const unproven = ["acme_app.url", "aws_db_instance.weakened", "aws_iam_role.trusting"];
    expect(await changed(text)).toEqual(unproven);
    const edited = text.replace('"skip_final_snapshot": false', '"skip_final_snapshot": true');
    expect(await changed(edited)).toEqual([...unproven, "aws_db_instance.deleted"].sort());
  });

  test("a weakening in a saved report is told once", async () => {
    const { report: now } = await plansift([report]);
    expect(render(now, "markdown", {}).match(/`30` → `7`/g)).toHaveLength(1);
  });
});
