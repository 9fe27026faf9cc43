import type { StartForge } from "../forge.ts";
import { startGitHubWithPeople } from "../github-approvals.ts";
import { BOT, CREATE, DELETE, LIST, PR, PULL, REPO, TOKENS, UPDATE } from "../github.ts";
import { githubIssueRoutes, IssueStore } from "../issues.ts";
import { githubLabelRoutes, labelState } from "../labels.ts";

const ROUTES = { list: LIST, create: CREATE, update: UPDATE };
const WRITES = { [CREATE]: "create", [UPDATE]: "update", [DELETE]: "delete" };

export const start: StartForge = async (served) => {
  const github = await startGitHubWithPeople();
  const labels = labelState();
  Object.assign(github.routes, githubLabelRoutes(labels));
  const issues = new IssueStore();
  Object.assign(github.routes, githubIssueRoutes(issues, github));
  github.hasIssue = issues.at;
  if (served) {
    const pull = github.routes[PULL];
    github.pulls.set(PR, { headSha: served.head });
    Object.assign(github.routes, served.repository.routes, {
      [PULL](...request) {
        const { status, body } = pull(...request);
        return { status, body: { ...body, merged: false, base: { ...body.base, sha: served.base } } };
      },
    });
  }
  return {
    job: (head) => ({
      args: ["--api-url", github.apiUrl, "--repo", REPO, "--pr-number", String(PR), "--head-sha", head],
      env: { GITHUB_TOKEN: TOKENS.workflow },
    }),
    branchJob: (branch, head) => ({
      args: ["--api-url", github.apiUrl, "--repo", REPO],
      env: { GITHUB_TOKEN: TOKENS.workflow, GITHUB_REF: `refs/heads/${branch}`, GITHUB_SHA: head },
    }),
    issues,
    token: TOKENS.workflow,
    labels,
    bot: BOT,
    comments: () => github.comments,
    addComment: (author, body, options) => void Object.assign(github.addComment(author, body), options),
    setCommits: (commits) => void github.pulls.set(PR, { commits, headSha: commits.at(-1) }),
    fail: (operation, fault, options) => github.fail(ROUTES[operation], fault, options),
    writes: () => github.writes().map((route) => WRITES[route]),
  };
};
