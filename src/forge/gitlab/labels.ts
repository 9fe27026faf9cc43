import * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { LABELS } from "../../messages/labels.ts";
import type { Labels } from "../forge.ts";
import { shaped } from "../http/api.ts";
import type { Client } from "./client.ts";

const labelled = z.object({ labels: z.array(z.string()) });

export function labelsOf(client: Client): Labels {
  /** GitLab creates an unknown label. It answers 200 even where it ignores the edit for lack of a role. */
  async function edit(pull: number, field: "add_labels" | "remove_labels", name: string): Promise<void> {
    const answer = await client.api.request("PUT", client.mergeRequest(pull), { [field]: [name] });
    const { labels } = shaped(labelled, answer);
    if (labels.includes(name) !== (field === "add_labels")) throw new InputError(LABELS.gitlabRefused);
  }
  return {
    list: async (pull) => (await client.get(labelled, client.mergeRequest(pull))).labels,
    add: (pull, name) => edit(pull, "add_labels", name),
    remove: (pull, name) => edit(pull, "remove_labels", name),
    whyRefused: LABELS.gitlabRefused,
  };
}
