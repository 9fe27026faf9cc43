import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repositoryWith } from "../support/git.ts";
import { BOT, CREATE, PROJECT, startGitLab, TOKEN, UPDATE } from "../support/gitlab.ts";
import { execute, folderWith, freshBundles, ROOT } from "../support/process.ts";
import { pathWith } from "./lab.ts";
import { approvalLine, petRoot } from "./repository.ts";
import { terraformEnvironment } from "./terraform.ts";

const dist = freshBundles();
const read = (...steps) => readFileSync(join(...steps), "utf8");

/** The manual's own lines. Nothing can be fetched on loopback, so the template and the package are local. */
function pipelineFiles() {
  const released = folderWith({ "package.json": read(ROOT, "package.json") });
  cpSync(dist, join(released, "dist"), { recursive: true });
  const [, lines] = /^```yaml\n(.*?)^```/ms.exec(read(ROOT, "docs/gitlab.md"));
  return {
    ".gitlab-ci.yml": lines.replace(/remote: \S+/, "local: template.yml").replace(/github:\S+/, released),
    "template.yml": read(ROOT, "templates/gitlab.yml"),
  };
}

/** The merge request has two commits, and each job gets a new clone of only the last. */
async function mergeRequestWith(change) {
  const repository = repositoryWith({ ...petRoot("infra"), ...pipelineFiles() });
  repository.git("checkout", "-b", "change");
  repository.commit(change);
  const gitlab = await startGitLab({ repository, base: repository.first, head: repository.commit() });

  async function job() {
    const [cwd, home] = [repository.clone("--depth", "1"), folderWith()];
    repository.git("-C", cwd, "remote", "set-url", "origin", `${gitlab.url}/${PROJECT}.git`);
    const variables = Object.entries(gitlab.variables()).flatMap((pair) => ["--variable", pair.join("=")]);
    const env = {
      ...terraformEnvironment({ random: "3.4.3" }),
      PATH: pathWith("gitlab-ci-local", "node24", "tf115"),
      HOME: home,
      DOCKER_HOST: `unix://${home}/no-docker.sock`,
      npm_config_offline: "true",
    };
    const ended = await execute("gitlab-ci-local", ["--force-shell-executor", ...variables], { cwd, env });
    const log = ended.stdout + ended.stderr;
    expect(log).not.toContain(TOKEN);
    expect(log).toMatch(/(PASS|FAIL) +plansift/);
    return { code: ended.code, log, widget: JSON.parse(read(cwd, "plansift-widget.json")) };
  }
  return { gitlab, repository, job };
}

test("a merge request is blocked, and passes after a Developer's approval, with one note throughout", async () => {
  const { gitlab, job } = await mergeRequestWith({ "notes.txt": "Nothing here asks for a loss.\n" });
  const ownNotes = () => gitlab.notes.filter(({ author }) => author === BOT);
  const says = (pattern) => [{ id: 1000, body: expect.stringMatching(pattern) }];

  expect(await job()).toMatchObject({ code: 1, widget: { create: 1, update: 0, delete: 1 } });
  expect(ownNotes()).toMatchObject(says(/Blocked.*random_pet\.db_user/));
  const line = approvalLine(gitlab.notes[0]);

  gitlab.addNote("reader", line);
  expect(await job()).toMatchObject({ code: 1 });
  expect(ownNotes()).toMatchObject(says(/Developer role/));

  gitlab.addNote("writer", `${line} Nothing uses the name`);
  expect(await job()).toMatchObject({ code: 0 });
  expect(ownNotes()).toMatchObject(says(/writer.* approved .*Nothing uses the name/));
  expect(gitlab.writes()).toEqual([CREATE, UPDATE, UPDATE]);
});

test("a deliberate removal passes in a shallow clone, and a failed plan then replaces the note", async () => {
  const { gitlab, repository, job } = await mergeRequestWith({ "infra/main.tf": "terraform {}\n" });
  expect(await job()).toMatchObject({ code: 0, widget: { create: 0, update: 0, delete: 1 } });
  expect(gitlab.requests).toContain("GET /projects/{id}/repository/tree");

  gitlab.commits.push(repository.commit({ "infra/main.tf": "resource {\n" }));
  const failed = await job();
  expect([failed.code, failed.widget]).toEqual([1, {}]);
  expect(gitlab.notes).toMatchObject([{ id: 1000, body: expect.stringMatching(/could not be checked/) }]);
});
