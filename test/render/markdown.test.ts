import { describe, expect, it } from "vitest";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { unreadablePlan } from "../../src/report/queries.ts";
import { reportOnRecorded } from "../support/plan.ts";
import { change, database, deletedDatabase, difference, pet, plan, queue, report, riskyDatabase } from "./build.ts";

const render = (...args: Parameters<typeof report>) => renderMarkdown(report(...args));
const unfolded = (markdown: string) => markdown.split("<details")[0];
const times = (markdown: string, text: string) => markdown.split(text).length - 1;

const accident = [pet(), riskyDatabase()];
const doubt = riskyDatabase("aws_db_instance.unsure", {
  verdict: "real",
  confidence: "low",
  follows: [],
  rootCauses: [],
});
const index = riskyDatabase("aws_dynamodb_table.t", {
  action: "update",
  loss: { ...database, noun: "database index" },
});
const swallowed = {
  address: "a.b",
  path: "note",
  kept: '"old"',
  confidence: "high",
  reason: "It is ignored.",
} as const;
const phantom = (name: string) =>
  ({
    name,
    action: "create",
    verdict: "spurious",
    confidence: "low",
    reason: "It is always listed.",
    rootCauses: [],
    differences: [],
  }) as const;
const unreadable = unreadablePlan("dev", "`dev.json` is empty.");

const recreated = (rest = {}) =>
  plan([change("a.db", { action: "create", stateful: true, ...rest })], {
    drift: [{ address: "a.db", action: "delete", verdict: "real", confidence: "high", differences: [] }],
  });

describe("the headline", () => {
  it.each([
    [plan(accident), "⛔ Blocked: The database `aws_db_instance.orders` would be replaced"],
    [plan([...accident, deletedDatabase]), "⛔ Blocked: 2 databases would be destroyed"],
    [plan([index, index]), "⛔ Blocked: 2 database indexes would be dropped"],
    [plan([index, index, doubt]), "⛔ Blocked: 2 database indexes and 1 database would be destroyed"],
    [plan([deletedDatabase]), "⚠️ The database `aws_db_instance.old` would be destroyed"],
    [recreated(), "⚠️ `a.db` was deleted outside Terraform and would come back empty"],
    [recreated({ stateful: false }), "✅ Nothing stateful is destroyed"],
    [recreated({ values: [{ path: "snapshot_identifier", value: '"a"' }] }), "✅ Nothing stateful is destroyed"],
    [plan([pet()]), "⚠️ A spurious change would replace 1 resource"],
    [plan([pet("a.b", { action: "update" })]), "⚠️ 1 spurious change would be applied"],
    [plan([], { outputs: [phantom("a")] }), "✅ No resource changes, though outputs may change"],
    [plan([change("a.b", { action: "unknown" })]), "⚠️ 1 change has an action that plansift does not know"],
    [plan([queue]), "✅ Nothing stateful is destroyed"],
    [
      plan([
        change("a.b", {
          access: true,
          differences: [difference("policy", "1", "?", { unknown: true, confidence: "low" })],
        }),
      ]),
      "⚠️ The access that `a.b` gives is known only after apply",
    ],
    [plan([]), "✅ No changes"],
    [plan([], { complete: false }), "⚠️ No changes. The plan is incomplete"],
    [plan([], { swallowed: [swallowed] }), "⚠️ No changes. The plan leaves out 1 edit"],
    [plan([], { errored: true }), "⛔ Blocked: The plan failed"],
    [unreadable, "⛔ Blocked: The plan could not be checked"],
    [
      [unreadable, plan([deletedDatabase])],
      "⛔ Blocked: The database `aws_db_instance.old` would be destroyed. 1 of 2 plans could not be checked",
    ],
    [[], "✅ There is nothing to plan"],
  ])("%#: says the worst first", (plans, headline) => {
    expect(render(plans).split("\n")[0]).toBe(`### ${headline}`);
  });

  it("keeps the loss, and names the setting, when a risky plan is let through", () => {
    const markdown = render(plan(accident), "never");
    expect(markdown).toMatch(/^### ⚠️ The database .* would be replaced/);
    expect(markdown).toContain("passes only because of `fail-on: never`");
  });

  it("names the setting that blocks a change which is not risky", () => {
    expect(render(plan([pet()]), "spurious")).toContain("fails under `fail-on: spurious`");
  });
});

describe("a finding", () => {
  it("is a diff from its root cause on, which is explained once", () => {
    const replica = riskyDatabase("aws_db_instance.replica", { follows: ["aws_db_instance.orders"], differences: [] });
    const location = { file: "main.tf", line: 3, inRepository: true };
    const markdown = render(plan([replica, riskyDatabase(), pet(undefined, { location })]));
    expect(markdown).toContain(
      [
        "```diff",
        "-/+ random_pet.user                                  # main.tf:3",
        '!     separator = null -> ""                         # forces replacement',
        "-/+ aws_db_instance.orders",
        '!     username = "calmotter" -> (known after apply)  # forces replacement',
        "-/+ aws_db_instance.replica",
        "```",
      ].join("\n"),
    );
    expect([times(markdown, "mean no separator"), times(markdown, "[!CAUTION]")]).toEqual([1, 1]);
    expect(markdown).toContain("the state of `random_pet.user` agree");
  });

  it("stands apart from one with another kind of cause", () => {
    const other = [
      pet("random_pet.b", { reason: "Another." }),
      riskyDatabase("aws_db_instance.b", { follows: ["random_pet.b"] }),
    ];
    expect(times(render(plan([...accident, ...other])), "[!CAUTION]")).toBe(2);
  });

  it("is shown even if it is a cycle, or its cause is not a change", () => {
    const cycle = [riskyDatabase("a.x", { follows: ["a.y"] }), riskyDatabase("a.y", { follows: ["a.x"] })];
    expect(render(plan(cycle))).toMatch(/-\/\+ a.x\n.*\n-\/\+ a.y/);
    expect(render(plan([riskyDatabase("a.x", { follows: ["data.a.b"] })]))).toContain("-/+ a.x");
  });

  it("holds both halves of a rename, and their values once", () => {
    const markdown = render(reportOnRecorded("rename-without-moved"));
    expect(unfolded(markdown)).toMatch(
      /^- aws_s3_bucket.uploads .*\n\+ aws_s3_bucket.customer_uploads .*its new address/m,
    );
    expect(times(markdown, "force_destroy = ")).toBeLessThanOrEqual(1);
    expect(markdown).not.toMatch(/^- +bucket = /m);
  });

  it.each([
    ["edit", false],
    ["provider-upgrade", true],
  ] as const)("keeps being spurious apart from the origin %s", (kind, isUnasked) => {
    const origin = { kind, summary: "This is why." };
    const markdown = render(plan([pet(undefined, { origin }), riskyDatabase(undefined, { origin })]));
    expect(markdown).toContain("> The cause is spurious.");
    expect([markdown.includes("This pull request does not ask for that."), times(markdown, "This is why.")]).toEqual([
      isUnasked,
      1,
    ]);
  });

  it("gives a shared remedy once, with a command that names the plan", () => {
    const remedies = [
      { kind: "repair-state", summary: "Repair the state.", snippet: "echo ```\n\ttwo", fix: {} } as const,
    ];
    const changes = [pet(undefined, { remedies, warnings: ["Look."] }), riskyDatabase(undefined, { remedies })];
    const markdown = render(plan(changes, { file: "my infra/it's", fixCommand: "npx github:acme/plansift#v1 fix" }));
    expect(unfolded(markdown)).toContain("**Fix:** Run `npx github:acme/plansift#v1 fix --state 'my infra/it'\\''s'`.");
    expect(times(markdown, "Repair the state.\n\n````sh\necho ```\n\ttwo\n````")).toBe(1);
    expect(markdown).toMatch(/separator = .*\n# +Look\.\n/);
  });

  it("says so when a snippet had to be altered", () => {
    const remedies = [{ kind: "moved", summary: "Move it.", snippet: 'to = a.b["##[x]"]' } as const];
    expect(render(plan([riskyDatabase(undefined, { remedies })]))).toContain("Some characters above are escaped.");
  });
});

describe("the rest", () => {
  it("comes in order of gravity, over all plans", () => {
    const first = plan([pet("random_pet.noise"), queue, deletedDatabase], { name: "a", swallowed: [swallowed] });
    const markdown = render([first, plan([doubt, ...accident], { name: "b" })]);
    const order = [".orders", ".unsure", ".old", ".jobs", 'note stays "old"', "<details>", ".noise"];
    const places = order.map((text) => markdown.indexOf(text));
    expect(places).not.toContain(-1);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  });

  it.each([
    ["risky", riskyDatabase()],
    ["folded", pet()],
  ])("shows a real edit that rides along a %s replacement", (_kind, carrier) => {
    const differences = [...carrier.differences, difference("size", "20", "50")];
    expect(unfolded(render(plan([{ ...carrier, differences }])))).toContain("size = 20 -> 50");
  });

  it("folds spurious changes, unless a few are all there is to see", () => {
    expect(render(plan([pet()]))).not.toContain("<details");
    expect(render(plan([pet(), queue]))).toContain("<details>");
    expect(render(plan(Array.from({ length: 6 }, () => pet())))).toContain("<details>");
  });

  it("gives the reason that outputs share once", () => {
    const markdown = render(plan([], { outputs: [phantom("a"), phantom("b")] }));
    expect(markdown).toMatch(/\+ output.a .*probably spurious\n# +It is always listed.\n\+ output.b .*\n```/);
  });

  it("folds what only follows from a finding, unless it has an edit of its own", () => {
    const inherited = difference("bucket", '"a"', "(known after apply)", {
      unknown: true,
      upstream: [deletedDatabase.address],
    });
    const followers = [
      change("a.follows", { differences: [inherited] }),
      change("a.edited", { differences: [inherited, ...queue.differences] }),
    ];
    expect(render(plan([deletedDatabase, ...followers]))).toMatch(
      /a\.edited[^]*<summary>1 change that only follows[^]*a\.follows/,
    );
  });

  it("does not fold a spurious change that blocks", () => {
    expect(unfolded(render(plan([pet()]), "spurious"))).toContain("random_pet.user");
  });

  it("keeps the other plans when one cannot be read", () => {
    const markdown = render([unreadable, plan([queue])]);
    expect(markdown).toContain("`dev.json` is empty.");
    expect(markdown).toContain("! aws_sqs_queue.jobs  # in prod\n!     delay_seconds = 0 -> 30");
  });
});
