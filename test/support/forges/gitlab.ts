import type { StartForge } from "../forge.ts";
import { BOT, CREATE, DELETE, LIST, PROJECT, startGitLab, TOKEN, UPDATE } from "../gitlab.ts";
import { gitlabIssueRoutes, IssueStore } from "../issues.ts";

const ROUTES = { list: LIST, create: CREATE, update: UPDATE };
const WRITES = { [CREATE]: "create", [UPDATE]: "update", [DELETE]: "delete" };

export const start: StartForge = async (served) => {
  const gitlab = await startGitLab(served);
  const issues = new IssueStore();
  Object.assign(gitlab.routes, gitlabIssueRoutes(issues, BOT));
  return {
    job: (head) => ({ args: [], env: gitlab.variables(head) }),
    branchJob: (branch, head) => ({
      args: [],
      env: {
        CI_API_V4_URL: `${gitlab.url}/api/v4`,
        CI_PROJECT_PATH: PROJECT,
        CI_COMMIT_BRANCH: branch,
        CI_COMMIT_SHA: head,
        GITLAB_TOKEN: TOKEN,
      },
    }),
    issues,
    token: TOKEN,
    labels: gitlab.labels,
    bot: BOT,
    comments: () => gitlab.notes,
    addComment: (author, body, options) => void gitlab.addNote(author, body, options),
    setCommits: (commits) => void (gitlab.commits = commits),
    fail: (operation, fault, options) => gitlab.fail(ROUTES[operation], fault, options),
    writes: () => gitlab.writes().map((route) => WRITES[route]),
  };
};
