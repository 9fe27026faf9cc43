import * as z from "zod/mini";
import { APPROVAL } from "../../messages/forge.ts";
import { GITLAB } from "../../messages/gitlab.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { sameLogin } from "../approvals/approvers.ts";
import type { Approvers, Comment, Person } from "../forge.ts";
import { statusOf } from "../http/status.ts";
import type { Client } from "./client.ts";
import { whyUnread } from "./errors.ts";

const DEVELOPER = 30;
const member = z.object({ access_level: z.int(), state: z.string(), membership_state: z.optional(z.string()) });

const LAST_EDIT = "query($id: NoteID!) { note(id: $id) { body lastEditedAt lastEditedBy { username } } }";
const lastEdit = z.object({
  note: z.object({
    body: z.string(),
    lastEditedAt: z.nullable(z.string()),
    lastEditedBy: z.nullable(z.object({ username: z.string() })),
  }),
});

/** Their role in a project or group, inherited or not, and 0 if they have none. Throws if GitLab does not say. */
async function levelIn(client: Client, path: string, { id }: Person): Promise<number> {
  try {
    const found = await client.get(member, `${path}/members/all/${id}`);
    return found.state === "active" && (found.membership_state ?? "active") === "active" ? found.access_level : 0;
  } catch (error) {
    if (statusOf(error) === 404) return 0;
    throw error;
  }
}

async function lacksAccess(client: Client, person: Person): Promise<Message | undefined> {
  try {
    if ((await levelIn(client, client.project, person)) < DEVELOPER) return GITLAB.notADeveloper;
    const { bot } = await client.get(z.object({ bot: z.boolean() }), `/users/${person.id}`);
    return bot ? APPROVAL.notAPerson : undefined;
  } catch (error) {
    return sentences(APPROVAL.accessUnknown, whyUnread(error));
  }
}

async function isNotNamed(client: Client, person: Person, names: readonly string[]): Promise<Message | undefined> {
  if (names.some((name) => sameLogin(name, person.login))) return undefined;
  const groups = names.filter((name) => name.includes("/"));
  let failure: Message | undefined;
  for (const team of groups) {
    try {
      if ((await levelIn(client, `/groups/${encodeURIComponent(team)}`, person)) >= DEVELOPER) return undefined;
    } catch (error) {
      failure = sentences(APPROVAL.teamUnknown({ team }), whyUnread(error));
    }
  }
  const notNamed = APPROVAL.notAnApprover({ names: names.join(", ") });
  return failure ?? sentences(notNamed, groups.length > 0 && GITLAB.groupNotVisible);
}

/** A Maintainer can edit anyone's note, and only GraphQL says who did. */
async function isTampered(client: Client, { id, body, author }: Comment): Promise<Message | undefined> {
  try {
    const { note } = await client.query(lastEdit, LAST_EDIT, { id: `gid://gitlab/Note/${id}` });
    if (note.body !== body) return APPROVAL.changed;
    // An edit without an editor may be that of an account that is gone.
    if (note.lastEditedBy === null) return note.lastEditedAt === null ? undefined : GITLAB.editorUnknown;
    return sameLogin(note.lastEditedBy.username, author?.login) ? undefined : APPROVAL.editedByOther;
  } catch {
    return GITLAB.editorUnknown;
  }
}

export function approversOf(client: Client): Approvers {
  return {
    whyNotAllowed: async (person, names) =>
      (await lacksAccess(client, person)) ?? (names && isNotNamed(client, person, names)),
    whyTampered: (comment) => isTampered(client, comment),
  };
}
