import { defineMessages } from "./message.ts";

export const HISTORY = defineMessages("history", {
  recurs:
    "The same difference came back after the apply of {{day:word}}, so applying it again will probably not settle it.",
  follows: "It follows a change that came back after the apply of {{day:word}}.",
  partly: {
    one: "The difference in {{names:codes}} came back after the apply of {{day:word}}.",
    other: "The differences in {{names:codes}} came back after the apply of {{day:word}}.",
  },
  unread: "The history {{file}} could not be read, so it was not used. {{why:message}}",
  missing: "There is no history at {{file}}, so a difference that comes back after each apply may be shown as real.",
  damaged: "The history {{file}} is damaged, or is not what `plansift record` wrote, so it was not used.",
  newer: "The history {{file}} has version {{version:number}}, so it was not used. Upgrade plansift to read it.",
  noneForPlan: "No history was recorded for this plan's folder, workspace and name, so none was used.",
  needsValues: "A history applies only to a binary or JSON plan, so it was not used.",
  several: "More than one history was recorded for this plan, so none was used. Pass only that of the last apply.",
  stale: "The history was recorded with another version of {{provider}}, so it was not used for that provider.",
});

export const RECORD = defineMessages("record", {
  twoPlans: "Give two plans: the one that was applied, and one that was made right after the apply.",
  notOnePlan: "{{file}} must be one binary or JSON plan. Text, logs and saved reports do not hold all the values.",
  inFile: "{{file}}: {{why:message}}",
  errored: "Terraform failed part-way through {{file}}. Fix its error and plan again.",
  samePlan: "Both plans are {{file}}. Save the plan that is made after the apply under another name.",
  swapped: "{{after}} was made before {{applied}}. Give the plan that was applied first.",
  partial: "The applied plan was targeted or put changes off, so the history is empty.",
  unfinished:
    "The apply did not create or destroy {{address:address}}, so it is not complete and the history is empty.",
  notSaved: "The history could not be saved. Check that RUNNER_TEMP is a writable folder.",
});
