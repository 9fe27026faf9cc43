import { allChanges } from "../report/queries.ts";
import type { ChangeReport, Report } from "../report/schema.ts";

/** The counts of `artifacts:reports:terraform`. As in Terraform's own summary, a replacement is a create and a delete. */
export function renderGitLabWidget(report: Report): string {
  // GitLab shows a report without counts as an error. Zeros would say that nothing changes.
  if (report.plans.some(({ errored }) => errored)) return "{}\n";
  const changes = allChanges(report);
  const count = (...actions: ChangeReport["action"][]): number =>
    changes.filter(({ action }) => actions.includes(action)).length;
  const counts = { create: count("create", "replace"), update: count("update"), delete: count("delete", "replace") };
  return `${JSON.stringify(counts)}\n`;
}
