import type { StartForge } from "../forge.ts";
import { BOT, CREATE, DELETE, LIST, startGitLab, TOKEN, UPDATE } from "../gitlab.ts";

const ROUTES = { list: LIST, create: CREATE, update: UPDATE };
const WRITES = { [CREATE]: "create", [UPDATE]: "update", [DELETE]: "delete" };

export const start: StartForge = async (served) => {
  const gitlab = await startGitLab(served);
  return {
    job: (head) => ({ args: [], env: gitlab.variables(head) }),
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
