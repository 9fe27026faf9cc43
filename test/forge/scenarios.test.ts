import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { commit, PLANS } from "../support/commenter.ts";
import { cli } from "../support/entry.ts";
import { FORGES, type Fault, type ForgeDouble } from "../support/forge.ts";
import { repositoryWith } from "../support/git.ts";
import { folderWith, ROOT } from "../support/process.ts";

const [A, B] = [..."ab"].map(commit);
const marked = (sha, text) => `<!-- plansift:v1 key=default sha=${sha} -->\n${text}`;
const OLD = marked(A, "old");
const FINE = { warnings: "" };
const warned = (code, pattern) => ({ code, warnings: expect.stringMatching(pattern) });

async function run(forge: ForgeDouble, { plan = PLANS.blocked, head = A, timeout = 9, flags = [], cwd = ROOT } = {}) {
  const { args, env } = forge.job(head);
  const { code, stdout, stderr } = await cli([plan, "--comment", ...args, ...flags], {
    cwd,
    env: { ...env, PLANSIFT_GITHUB_TIMEOUT: String(timeout) },
  });
  expect(stdout + stderr).not.toContain(forge.token);
  const warnings = stderr.split("\n").filter((line) => line.startsWith("plansift: warning"));
  return { code, stdout, warnings: warnings.join("\n") };
}

const ownComments = (forge) => forge.comments().filter(({ author }) => author === forge.bot);
const withConfig = (text) => ({ flags: ["--config-file", join(folderWith({ "c.yml": text }), "c.yml")] });

/** Another server of the test's own, which no request should reach. */
async function bystander() {
  const requests = [];
  const server = createServer((incoming, outgoing) => {
    requests.push(incoming.url);
    outgoing.end("[]");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { requests, url: `http://127.0.0.1:${server.address().port}/comments` };
}

describe.each(FORGES)("on $name", ({ start }) => {
  describe("the comment", () => {
    test("is posted once, kept, and then updated", async () => {
      const forge = await start();
      for (const plan of [PLANS.blocked, PLANS.blocked, PLANS.clear])
        expect(await run(forge, { plan })).toMatchObject(FINE);
      expect(forge.writes()).toEqual(["create", "update"]);
      expect(forge.comments()).toMatchObject([{ body: expect.stringMatching(/no changes/i) }]);
    });

    test("is found on a later page, past other people's copies of its marker", async () => {
      const forge = await start();
      for (let i = 0; i < 120; i++) forge.addComment("reader", OLD);
      forge.addComment(forge.bot, OLD);
      await run(forge);
      expect(forge.writes()).toEqual(["update"]);
      expect(forge.comments().filter(({ body }) => body !== OLD)).toMatchObject([{ author: forge.bot }]);
    });

    test("loses its twin", async () => {
      const forge = await start();
      for (const text of ["first", "second"]) forge.addComment(forge.bot, marked(A, text));
      await run(forge);
      expect(forge.writes()).toEqual(["update", "delete"]);
      expect(forge.comments()).toMatchObject([{ body: expect.stringContaining("aws_db_instance.orders") }]);
    });

    test("is left alone by a run for an older commit", async () => {
      const forge = await start();
      forge.setCommits([A, B]);
      forge.addComment(forge.bot, marked(B, "blocked"));
      expect(await run(forge, { plan: PLANS.clear, head: A })).toMatchObject({ ...FINE, code: 0 });
      expect(forge.writes()).toEqual([]);
    });
  });

  describe("an approval", () => {
    async function blocked() {
      const forge = await start();
      expect(await run(forge)).toMatchObject({ ...FINE, code: 1 });
      return { forge, line: /\/plansift approve [\da-f]{16}/.exec(forge.comments()[0].body)[0] };
    }

    test("by a writer passes the check, with one comment throughout", async () => {
      const { forge, line } = await blocked();
      forge.addComment("writer", `${line} A copy exists`);
      expect(await run(forge)).toMatchObject({ ...FINE, code: 0 });
      expect(ownComments(forge)).toMatchObject([{ body: expect.stringMatching(/writer.* approved .*A copy exists/) }]);
    });

    test.each([
      ["by a reader", "reader", (line) => line, {}],
      ["by an outsider", "outsider", (line) => line, {}],
      ["in a quote", "writer", (line) => `> They said:\n${line}`, {}],
      ["in a fence", "writer", (line) => `\`\`\`\n${line}\n\`\`\``, {}],
      ["that someone else edited", "writer", (line) => line, { editor: "author" }],
    ])("%s is refused, and the comment says so", async (_, author, body, options) => {
      const { forge, line } = await blocked();
      forge.addComment(author, body(line), options);
      expect((await run(forge)).code).toBe(1);
      expect(ownComments(forge)).toMatchObject([{ body: expect.stringContaining("does not count") }]);
    });

    test("of another code passes nothing", async () => {
      const { forge } = await blocked();
      forge.addComment("writer", "/plansift approve 0123456789abcdef");
      expect((await run(forge)).code).toBe(1);
    });

    test.each([
      ["self-approval: false", /one's own pull request/],
      ["approvers: [writer]", /not among the config file's approvers/],
    ])("follows %s", async (policy, why) => {
      const { forge, line } = await blocked();
      const config = withConfig(`version: 1\napprovals:\n  ${policy}\n`);
      forge.addComment("author", line);
      expect((await run(forge, config)).code).toBe(1);
      expect(ownComments(forge)[0].body).toMatch(why);
      forge.addComment("writer", line);
      expect((await run(forge, config)).code).toBe(0);
    });

    test("that cannot be read leaves the change blocked", async () => {
      const { forge, line } = await blocked();
      forge.addComment("writer", line);
      forge.fail("list", 503);
      expect(await run(forge, { timeout: 3 })).toMatchObject(warned(1, /stays blocked/));
    });
  });

  test("the base comes from the API where the clone lacks it", async () => {
    const database = 'resource "aws_db_instance" "orders" {\n  engine = "postgres"\n}\n';
    const repository = repositoryWith({ "main.tf": `terraform {}\n${database}` });
    repository.git("checkout", "-b", "change");
    repository.commit({ "main.tf": "terraform {}\n" });
    const head = repository.commit({ "notes.txt": "The database is gone.\n" });
    const cwd = repository.clone("--depth", "1");
    const change = { actions: ["delete"], before: { id: "orders", engine: "postgres" }, after: null };
    const resource = { address: "aws_db_instance.orders", mode: "managed", type: "aws_db_instance", name: "orders" };
    const plan = JSON.stringify({
      format_version: "1.2",
      terraform_version: "1.9.0",
      planned_values: { root_module: {} },
      resource_changes: [
        {
          ...resource,
          provider_name: "registry.terraform.io/hashicorp/aws",
          change,
          action_reason: "delete_because_no_resource_config",
        },
      ],
      configuration: { root_module: {} },
    });
    const forge = await start({ repository, base: repository.first, head });
    const flags = ["--format", "json", "--working-directory", cwd];
    const ended = await run(forge, { plan: join(folderWith({ "plan.json": plan }), "plan.json"), head, cwd, flags });
    expect(JSON.parse(ended.stdout).plans).toMatchObject([
      { base: repository.first, changes: [{ origin: { kind: "edit" } }] },
    ]);
    expect(ended.code).toBe(0);
  });

  describe("a fault of the API", () => {
    test.each<Fault>([502, "drop", "cut", "silence", "stall"])(
      "%s, on a read and an update, is tried again",
      async (fault) => {
        const forge = await start();
        forge.addComment(forge.bot, OLD);
        forge.fail("list", fault, { times: 1 });
        forge.fail("update", fault, { times: 1 });
        expect(await run(forge, { plan: PLANS.clear })).toMatchObject({ ...FINE, code: 0 });
        expect(forge.writes()).toEqual(["update", "update"]);
      },
    );

    test.each<[Fault, boolean]>([
      [502, true],
      ["drop", true],
      [502, false],
    ])("%s on a post (it took effect: %s) leaves one comment", async (fault, takesEffect) => {
      const forge = await start();
      forge.fail("create", fault, { times: 1, takesEffect });
      expect(await run(forge)).toMatchObject({ ...FINE, code: 1 });
      expect(forge.writes()).toEqual(takesEffect ? ["create"] : ["create", "create"]);
      expect(forge.comments()).toHaveLength(1);
    });

    test("a short rate limit is sat out", async () => {
      const forge = await start();
      forge.fail("create", 429, { times: 1, headers: { "retry-after": "1" } });
      expect(await run(forge)).toMatchObject({ ...FINE, code: 1 });
      expect(forge.comments()).toHaveLength(1);
    });

    test("a long rate limit is not asked again", async () => {
      const forge = await start();
      forge.fail("create", 429, { headers: { "retry-after": "600" } });
      expect(await run(forge)).toMatchObject(warned(1, /rate limit/));
      expect(forge.writes()).toEqual(["create"]);
    });

    test.each<[Fault, RegExp]>([
      [401, /answered 401/],
      [503, /answered 503/],
      ["drop", /could not be reached/],
      ["page", /not from .* API/],
      ["silence", /did not answer in time/],
    ])("%s that lasts leaves the verdict", async (fault, warning) => {
      const forge = await start();
      forge.fail("list", fault, { message: `Bad request from ${forge.token}` });
      expect(await run(forge, { plan: PLANS.clear, timeout: 3 })).toMatchObject(warned(0, warning));
    });

    test("a post is given up after three tries", async () => {
      const forge = await start();
      forge.fail("create", 500);
      expect(await run(forge)).toMatchObject(warned(1, /answered 500/));
      expect(forge.writes()).toEqual(["create", "create", "create"]);
    });

    test("a redirect to another server is not followed", async () => {
      const [forge, other] = [await start(), await bystander()];
      forge.fail("list", 307, { headers: { location: other.url } });
      expect(await run(forge, { plan: PLANS.clear })).toMatchObject(warned(0, /another server/));
      expect(other.requests).toEqual([]);
    });
  });
});
