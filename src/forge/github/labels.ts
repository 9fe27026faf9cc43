import { LABELS } from "../../messages/labels.ts";
import type { Labels } from "../forge.ts";
import { statusOf } from "../http/status.ts";
import type { Repository } from "./api/repository.ts";

export function labelsOf(open: () => Promise<Repository>): Labels {
  return {
    async list(pull) {
      const { client, at } = await open();
      const query = { ...at, issue_number: pull, per_page: 100 };
      return (await client.paginate(client.issues.listLabelsOnIssue, query)).map(({ name }) => name);
    },
    async add(pull, name, color) {
      const { client, at } = await open();
      // This only gives it a colour: it may exist already, and adding an unknown label creates it in grey.
      await client.issues.createLabel({ ...at, name, color }).catch(() => undefined);
      await client.issues.addLabels({ ...at, issue_number: pull, labels: [name] });
    },
    async remove(pull, name) {
      const { client, at } = await open();
      await client.issues.removeLabel({ ...at, issue_number: pull, name }).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw error;
      });
    },
    whyRefused: LABELS.githubRefused,
  };
}
