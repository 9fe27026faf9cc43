import * as z from "zod/mini";
import { APPROVAL } from "../../messages/forge.ts";
import { GITEA } from "../../messages/gitea.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { sameLogin } from "../approvals/approvers.ts";
import type { Approvers } from "../forge.ts";
import { isRefusal, statusOf } from "../http/status.ts";
import { noneIf, type Client } from "./client.ts";
import { whyUnread } from "./errors.ts";

const WRITES = ["write", "admin", "owner"];

const access = z.object({ permission: z.string() });
const member = z.object({ login: z.string() });
const team = z.object({ id: z.int(), name: z.string(), units_map: z.nullish(z.record(z.string(), z.string())) });

/** One of Gitea's answers, or why there is none. `isWithheld` is for a token that may not know. */
type Answer = boolean | { readonly why: Message; readonly isWithheld: boolean };

const unanswered =
  (fix: Message) =>
  (error: unknown): Answer =>
    isRefusal(error) ? { why: fix, isWithheld: true } : { why: whyUnread(error), isWithheld: false };

/** Asking for the one member would give 404 both for a stranger and for a team that the token cannot see. */
async function isInTeam(client: Client, id: number, login: string): Promise<boolean> {
  return (await client.list(member, `/teams/${id}/members`)).some((one) => sameLogin(one.login, login));
}

/** True if any is. Otherwise the first that is not known, or false. */
async function anyOf<T>(items: readonly T[], ask: (item: T) => Promise<boolean>): Promise<Answer> {
  let result: Answer = false;
  for (const item of items) {
    const answer = await ask(item).catch(unanswered(GITEA.needsTeams));
    if (answer === true) return true;
    if (result === false) result = answer;
  }
  return result;
}

async function canWrite(client: Client, login: string): Promise<Answer> {
  try {
    const path = `${client.repo}/collaborators/${encodeURIComponent(login)}/permission`;
    if (WRITES.includes((await client.get(access, path)).permission)) return true;
    // That answer leaves out teams below admin. A person's repository has no teams, and gives 405.
    const teams = (await client.get(z.array(team), `${client.repo}/teams`).catch(noneIf(405))) ?? [];
    const writers = teams.filter(({ units_map: units }) => units?.["repo.code"] === "write");
    return await anyOf(writers, ({ id }) => isInTeam(client, id, login));
  } catch (error) {
    return statusOf(error) === 404 ? false : unanswered(GITEA.needsAdmin)(error);
  }
}

async function isInNamedTeam(client: Client, name: string, login: string): Promise<boolean> {
  const [org = "", own] = name.split("/");
  const teams = await client.list(team, `/orgs/${encodeURIComponent(org)}/teams`);
  const found = teams.find((one) => sameLogin(one.name, own));
  return found !== undefined && isInTeam(client, found.id, login);
}

async function whyNotNamed(client: Client, names: readonly string[], login: string): Promise<Message | undefined> {
  if (names.some((name) => sameLogin(name, login))) return undefined;
  const teams = names.filter((name) => name.includes("/"));
  const answer = await anyOf(teams, (name) => isInNamedTeam(client, name, login));
  if (answer === true) return undefined;
  if (answer === false) return APPROVAL.notAnApprover({ names: names.join(", ") });
  return sentences(APPROVAL.teamUnknown({ team: teams.join(", ") }), answer.why);
}

export function approversOf(client: Client): Approvers {
  return {
    async whyNotAllowed({ login }, names) {
      const answer = await canWrite(client, login);
      if (answer === false) return APPROVAL.noWriteAccess;
      // A job's own token may never ask, so there the config file's list stands alone.
      if (answer !== true && !(answer.isWithheld && names)) return sentences(APPROVAL.accessUnknown, answer.why);
      return names && whyNotNamed(client, names, login);
    },
    whyTampered: () => Promise.resolve(GITEA.edited),
  };
}
