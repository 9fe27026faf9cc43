import { defineMessages } from "./message.ts";

export const RUN = defineMessages("run", {
  text: "{{text:word}}",
  bug: "plansift failed unexpectedly ({{error:word}}), so nothing was checked. Please report this as a bug.",
  notWritten: "The report could not be written ({{cause:word}}). Check where the output is sent.",
  errored: "Terraform failed part-way, so this plan is incomplete. Fix its error and plan again.",
  filesNotSaved: "The report files could not be saved. Check that RUNNER_TEMP is a writable folder.",
  summaryNotWritten: "The job summary could not be written. Check that GITHUB_STEP_SUMMARY is a writable file.",
  blockedByMany:
    "Blocked by fail-on: {{levels}}: {{changes}}, and {{more:number}} more. The job summary has the cause and the fix.",
  blocked: "Blocked by fail-on: {{levels}}: {{changes}}. The job summary has the cause and the fix.",
});
