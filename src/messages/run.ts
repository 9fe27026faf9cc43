import { defineMessages } from "./message.ts";

export const RUN = defineMessages("run", {
  text: "{{text:word}}",
  bug: "plansift failed unexpectedly ({{error:word}}), so nothing was checked. Please report this as a bug.",
  notWritten: "The report could not be written ({{cause:word}}). Check where the output is sent.",
  errored: "Terraform failed part-way, so this plan is incomplete. Fix its error and plan again.",
  filesNotSaved: "The report files could not be saved. Check that RUNNER_TEMP is a writable folder.",
  summaryNotWritten: "The job summary could not be written. Check that GITHUB_STEP_SUMMARY is a writable file.",
  blockedByMany:
    "Blocked by fail-on: {{levels}}: {{changes}}, and {{more:number}} more. The report has the cause and the fix.",
  blocked: "Blocked by fail-on: {{levels}}: {{changes}}. The report has the cause and the fix.",
});

export const LIBRARY = defineMessages("library", {
  noOptions: 'analyze needs an object of options, such as { plans: ["tfplan"] }.',
  unknownOption: "There is no option {{name}}. Use one of: {{known:word}}.",
  notText: "The option {{name:word}} must be a string.",
  notList: "The option {{name:word}} must be an array of strings.",
  notBoolean: "The option {{name:word}} must be true or false.",
  notNumber: "The option {{name:word}} must be a number.",
  notVariables: "The option {{name:word}} must be an object whose values are strings.",
  notFunction: "The option {{name:word}} must be a function.",
  noStandardInput: "The library does not read standard input. Save the plan, and put its path in plans.",
  format: "The format must be one of {{known:word}}.",
  notReport: "This is not a report. Give render the awaited result of analyze, or the parsed output of --format json.",
});
