import type { Client } from "./client.ts";
import { isRefusal } from "../../http/status.ts";

const WORKFLOW_BOT = "github-actions[bot]";

/** The login under which the token writes. */
export async function ownLogin(client: Client): Promise<string> {
  try {
    return (await client.users.getAuthenticated()).data.login;
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  // A workflow's or an app's token may ask who it is only through GraphQL.
  try {
    const { viewer } = await client.graphql<{ viewer: { login: string } }>("query { viewer { login } }");
    return viewer.login.endsWith("[bot]") ? viewer.login : `${viewer.login}[bot]`;
  } catch {
    return WORKFLOW_BOT;
  }
}
