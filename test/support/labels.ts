import { bodyOf } from "./openapi.ts";

/** The labels of a double's pull request. With `refusal`, every write is answered with that status. */
export const labelState = () => ({ names: [] as string[], writes: 0, refusal: undefined as number | undefined });

const ok = (body) => ({ status: 200, body });

function write(state, act) {
  state.writes++;
  return state.refusal ? { status: state.refusal, body: { message: "Fault" } } : act();
}
const add = (state, names) => void (state.names = [...new Set([...state.names, ...names])]);
const remove = (state, names) => void (state.names = state.names.filter((name) => !names.includes(name)));

export function githubLabelRoutes(state) {
  const onPull = "/repos/{owner}/{repo}/issues/{issue_number}/labels";
  const known = new Set();
  // The check of replies takes no null for `archived_by`.
  const labelOf = (name) => bodyOf("label", { name, id: 1, archived_by: bodyOf("simple-user", {}) });
  const all = () => ok(state.names.map((name) => labelOf(name)));
  return {
    [`GET ${onPull}`]: all,
    [`POST ${onPull}`]: (_, { body }) => write(state, () => add(state, body.labels) ?? all()),
    [`DELETE ${onPull}/{name}`]: (_, { parameters }) =>
      write(state, () => remove(state, [decodeURIComponent(parameters.name)]) ?? all()),
    "POST /repos/{owner}/{repo}/labels": (_, { body }) =>
      write(state, () => {
        if (known.has(body.name)) return { status: 422, body: { message: "Validation Failed", documentation_url: "" } };
        known.add(body.name);
        return { status: 201, body: labelOf(body.name) };
      }),
  };
}

export const editGitLabLabels = (state, body) =>
  write(state, () => {
    add(state, body.add_labels ?? []);
    remove(state, body.remove_labels ?? []);
    return ok({ iid: 7, labels: state.names });
  });

export function giteaLabelRoutes(state, repo) {
  const known = [];
  const labelOf = (name) => ({ name, id: known.includes(name) ? known.indexOf(name) + 1 : known.push(name) });
  const all = () => ok(state.names.map(labelOf));
  return {
    [`GET ${repo}/labels`]: ({ query }) => ok(query.page === "1" ? known.map(labelOf) : []),
    [`POST ${repo}/labels`]: ({ body }) => write(state, () => ({ status: 201, body: labelOf(body.name) })),
    [`GET ${repo}/issues/7/labels`]: all,
    [`POST ${repo}/issues/7/labels`]: ({ body }) =>
      write(
        state,
        () =>
          add(
            state,
            body.labels.map((id) => known[id - 1]),
          ) ?? all(),
      ),
    [`DELETE ${repo}/issues/7/labels/(.+)`]: ({ name }) =>
      write(state, () => remove(state, [known[name - 1]]) ?? { status: 204 }),
  };
}
