import { commentBody, userBody } from "./github-data.ts";
import { GRAPHQL, LIST, NOT_FOUND, page, PR, PULL, REPO, startGitHub } from "./github.ts";
import { bodyOf } from "./openapi.ts";

export const PERMISSION = "GET /repos/{owner}/{repo}/collaborators/{username}/permission";
export const MEMBERSHIP = "GET /orgs/{org}/teams/{team_slug}/memberships/{username}";
export const PULLS = "GET /repos/{owner}/{repo}/pulls";
export const PULLS_OF_COMMIT = "GET /repos/{owner}/{repo}/commits/{commit_sha}/pulls";
export const REFS = "GET /repos/{owner}/{repo}/git/matching-refs/{ref}";

const BASE_ROLES = { admin: "admin", maintain: "write", write: "write", triage: "read", read: "read", none: "none" };
const EDITED_AT = "2026-01-02T00:00:00Z";
const ok = (body) => ({ status: 200, body });

/** An entry of `github.pulls`, with all that a test left out. */
function pullsOf(github) {
  const usual = { author: "author", owner: "example", branch: "change", base: "main", headSha: "a".repeat(40) };
  const open = { commits: [], mergedAt: null, mergeSha: null };
  return [...github.pulls].map(([number, pull]) => ({ number, ...usual, ...open, ...pull }));
}

const stateOf = ({ mergedAt }) => (mergedAt ? "closed" : "open");

const pullBody = (github, schema) => (pull) =>
  bodyOf(schema, {
    number: pull.number,
    state: stateOf(pull),
    user: userBody(github.url, pull.author),
    head: { ref: pull.branch, sha: pull.headSha },
    base: { ref: pull.base },
    merged_at: pull.mergedAt,
    merge_commit_sha: pull.mergeSha,
  });

const ROUTES = {
  [LIST]: (github, request) =>
    page(
      request,
      github.comments.filter(({ prNumber }) => prNumber === Number(request.parameters.issue_number)),
      (comment) => ({ ...commentBody(github.url, REPO, comment), ...(comment.editor && { updated_at: EDITED_AT }) }),
    ),

  [GRAPHQL]: (github, { account, body }) => {
    if (body.query.includes("viewer")) return ok({ data: { viewer: { login: account.login } } });
    const comment = github.comments.find(({ id }) => `IC_${id}` === body.variables.id);
    return ok({ data: { node: { body: comment.body, lastEditedAt: EDITED_AT, editor: { login: comment.editor } } } });
  },

  [PERMISSION]: (github, { parameters }) => {
    const role = github.roles[decodeURIComponent(parameters.username)];
    return role ? ok({ permission: BASE_ROLES[role], role_name: role, user: null }) : NOT_FOUND;
  },

  [MEMBERSHIP]: (github, { parameters: { org, team_slug, username } }) => {
    const state = github.teams[`${org}/${team_slug}`]?.[username];
    return state ? ok(bodyOf("team-membership", { state })) : NOT_FOUND;
  },

  [PULL]: (github, { parameters }) => {
    const pull = pullsOf(github).find(({ number }) => number === Number(parameters.pull_number));
    return pull ? ok(pullBody(github, "pull-request")(pull)) : NOT_FOUND;
  },

  [PULLS]: (github, request) => {
    const { state = "open", head, base } = request.parameters;
    const pulls = pullsOf(github)
      .filter((pull) => stateOf(pull) === state && (!base || pull.base === base))
      .filter((pull) => !head || `${pull.owner}:${pull.branch}` === head);
    return page(request, pulls, pullBody(github, "pull-request-simple"));
  },

  [PULLS_OF_COMMIT]: (github, request) => {
    const { commit_sha: sha } = request.parameters;
    const pulls = pullsOf(github).filter(({ mergeSha, commits }) => [mergeSha, ...commits].includes(sha));
    return page(request, pulls, pullBody(github, "pull-request-simple"));
  },

  [REFS]: (github, { parameters }) => {
    const refs = Object.entries(github.refs).filter(([ref]) =>
      ref.startsWith(`refs/${decodeURIComponent(parameters.ref)}`),
    );
    return ok(refs.map(([ref, sha]) => bodyOf("git-ref", { ref, object: { type: "commit", sha } })));
  },
};

/**
 * The double, with people and pull requests. `roles` gives each login's role, `teams` each member's state, and `refs`
 * each branch's head. A comment with an `editor` has been edited.
 */
export async function startGitHubWithPeople({ enterprise = false } = {}) {
  const roles = { admin: "admin", maintainer: "maintain", writer: "write", author: "write" };
  const github = Object.assign(await startGitHub({ routes: ROUTES, enterprise }), {
    roles: { ...roles, triager: "triage", reader: "read", outsider: "none" },
    teams: {},
    refs: {},
    approve: (author, rest, prNumber = PR) => github.addComment(author, `/plansift approve ${rest}`, prNumber),
  });
  return github;
}
