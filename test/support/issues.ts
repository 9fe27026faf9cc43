import { commentBody, userBody } from "./github-data.ts";
import { CREATE, page, PR, refusal, REPO } from "./github.ts";
import { bodyOf, sampleOf } from "./openapi.ts";

/** A double's issues. Its default branch is `main`. */
export class IssueStore {
  readonly all: { number: number; author: string; body: string; isOpen: boolean; comments: string[] }[] = [];
  readonly writes: string[] = [];
  /** The status with which the next writes are answered. A 5xx takes effect all the same. */
  faults: number[] = [];

  add(author: string, body: string) {
    this.all.push({ number: 100 + this.all.length, author, body, isOpen: true, comments: [] });
    return this.all.at(-1);
  }

  open = () => this.all.filter(({ isOpen }) => isOpen);
  at = (number) => this.all.find((one) => one.number === Number(number));

  #write(name, status, act) {
    this.writes.push(name);
    const fault = this.faults.shift();
    const body = fault < 500 ? undefined : act();
    return fault ? refusal(fault, "Fault") : { status, body };
  }

  create = (author, body, toBody) => this.#write("create", 201, () => toBody(this.add(author, body)));

  edit = (number, body, closes, toBody) =>
    this.#write(closes ? "close" : "update", 200, () =>
      toBody(Object.assign(this.at(number), closes ? { isOpen: false } : { body })),
    );

  comment = (number, body, reply) => this.#write("comment", 201, () => (this.at(number).comments.push(body), reply));
}

const ok = (body) => ({ status: 200, body });

export function githubIssueRoutes(store: IssueStore, { url, routes: { [CREATE]: onPull } }) {
  const toBody = ({ number, body, author }) =>
    bodyOf("issue", { number, body, user: userBody(url, author), html_url: `${url}/${REPO}/issues/${number}` });
  return {
    "GET /repos/{owner}/{repo}": () => ok({ ...sampleOf("full-repository"), default_branch: "main" }),
    "GET /repos/{owner}/{repo}/issues": (_, request) => page(request, store.open(), toBody),
    "POST /repos/{owner}/{repo}/issues": (_, { account, body }) => store.create(account.login, body.body, toBody),
    "PATCH /repos/{owner}/{repo}/issues/{issue_number}": (_, { parameters, body }) =>
      store.edit(parameters.issue_number, body.body, body.state === "closed", toBody),
    [CREATE](github, request) {
      const [number, { body }] = [Number(request.parameters.issue_number), request.body];
      const comment = { id: 1, prNumber: number, author: request.account.login, body };
      return number === PR ? onPull(github, request) : store.comment(number, body, commentBody(url, REPO, comment));
    },
  };
}

export function gitlabIssueRoutes(store: IssueStore, bot: string) {
  const toBody = ({ number, body, author }) => ({
    ...{ iid: number, description: body, author: { id: 1, username: author } },
    web_url: `https://gitlab.invalid/issues/${number}`,
  });
  return {
    "GET /projects/{id}": () => ok({ default_branch: "main" }),
    "GET /projects/{id}/issues": (request) => page(request, store.open(), toBody),
    "POST /projects/{id}/issues": ({ body }) => store.create(bot, body.description, toBody),
    "PUT /projects/{id}/issues/{issue_iid}": ({ parameters, body }) =>
      store.edit(parameters.issue_iid, body.description, body.state_event === "close", toBody),
    "POST /projects/{id}/issues/{issue_iid}/notes": ({ parameters, body }) =>
      store.comment(parameters.issue_iid, body.body, { id: 1 }),
  };
}

export function giteaIssueRoutes(store: IssueStore, repo: string, bot: string) {
  const toBody = ({ number, body, author }) => ({
    ...{ number, body, user: { login: author } },
    html_url: `https://gitea.invalid/issues/${number}`,
  });
  return {
    [`GET ${repo}`]: () => ok({ default_branch: "main" }),
    [`GET ${repo}/issues`]: ({ query: { page: at, limit } }) =>
      ok(
        store
          .open()
          .slice((at - 1) * limit, at * limit)
          .map(toBody),
      ),
    [`POST ${repo}/issues`]: ({ body }) => store.create(bot, body.body, toBody),
    [`PATCH ${repo}/issues/(\\d+)`]: ({ name, body }) => store.edit(name, body.body, body.state === "closed", toBody),
    [`POST ${repo}/issues/(\\d{3})/comments`]: ({ name, body }) => store.comment(name, body.body, { id: 1 }),
  };
}
