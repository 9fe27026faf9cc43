import { cli } from "../support/entry.ts";
import { repositoryWith } from "../support/git.ts";
import { planText, replace } from "../support/plan.ts";

export const DB = "aws_db_instance.a";
export const resource = (body, name = "a") => `resource "aws_db_instance" "${name}" {\n${body}\n}\n`;
export const lost = (address = DB, more = {}) =>
  replace(address, { username: "old", size: 1 }, { username: "new", size: 2 }, ["username"], more);
export const variables = (values) => ({
  variables: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }])),
});
export const edit = (files, from = "old", to = "new") =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(from, to)]));

/** The report on a plan's first change. `untracked` is written after the commit. */
export async function changeOf(base, head, changes = [lost()], more = {}, untracked = {}, flags: string[] = []) {
  const repository = repositoryWith(base);
  repository.commit(head);
  repository.write({ "plan.json": planText(changes, more), ...untracked });
  const plan = Object.keys(untracked).find((name) => name.endsWith("plan.json")) ?? "plan.json";
  const { stdout } = await cli(["--format=json", "--base-ref=HEAD~", ...flags, plan], { cwd: repository.cwd });
  return JSON.parse(stdout).plans[0].changes.find(({ address }) => address === changes[0].address);
}

/** Its origin, as the line of an edit or else as its kind. */
export async function originOf(...given: Parameters<typeof changeOf>) {
  const { kind, location } = (await changeOf(...given)).origin;
  return kind === "edit" && location ? `${location.file}:${location.line}` : kind;
}
