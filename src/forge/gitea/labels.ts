import * as z from "zod/mini";
import { LABELS } from "../../messages/labels.ts";
import type { Labels } from "../forge.ts";
import { shaped } from "../http/api.ts";
import type { Client } from "./client.ts";

const label = z.object({ id: z.int(), name: z.string() });

/** Gitea goes by a label's id, and does not create an unknown one. */
export function labelsOf(client: Client): Labels {
  const onPull = (pull: number): string => `${client.repo}/issues/${pull}/labels`;
  const present = (pull: number): Promise<z.output<typeof label>[]> => client.get(z.array(label), onPull(pull));
  return {
    list: async (pull) => (await present(pull)).map(({ name }) => name),
    async add(pull, name, colour) {
      const all = `${client.repo}/labels`;
      const { id } =
        (await client.list(label, all)).find((one) => one.name === name) ??
        shaped(label, await client.api.request("POST", all, { name, color: `#${colour}` }));
      await client.api.request("POST", onPull(pull), { labels: [id] });
    },
    async remove(pull, name) {
      for (const { id } of (await present(pull)).filter((one) => one.name === name))
        await client.api.request("DELETE", `${onPull(pull)}/${id}`);
    },
    whyRefused: LABELS.giteaRefused,
  };
}
