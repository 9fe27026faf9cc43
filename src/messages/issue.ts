import { defineMessages } from "./message.ts";

/** What an issue and its comments say. A title or a heading has no full stop. */
export const ISSUE = defineMessages("issue", {
  title: "The Terraform plan needs attention",
  titleWithKey: "The Terraform plan needs attention: {{key:word}}",
  differs: { one: "1 resource does not match the code", other: "{{count:number}} resources do not match the code" },
  outputsDiffer: "Outputs do not match the code",
  drift: "Drift",
  merged: "Merged, but not applied",
  other: "Other changes",
  news: "There is something new about {{names:codes}}. The description has the details.",
  settled: "The latest plan is complete, and nothing in it needs attention.",
});

/** What the log says about it. */
export const ISSUE_LOG = defineMessages("issueLog", {
  opened: "Opened the issue: {{url}}",
  updated: "Updated the issue: {{url}}",
  kept: "Kept the issue: {{url}}",
  closed: "Closed the issue: {{url}}",
  staysOpen: "The issue stays open, since a plan is incomplete or missing: {{url}}",
  nothing: "Nothing here opens an issue.",
  otherBranch: "This run is not on the default branch, so it keeps no issue.",
  unknownBranch: "No issue is kept, since this run's branch is not known. Check out the default branch by its name.",
  failed: "The issue could not be brought up to date; the verdict stands.",
  githubRefused:
    "GitHub answered {{status:number}}. Add `issues: write` to the job's `permissions`, and check that the repository has issues turned on.",
  gitlabRefused:
    "GitLab answered {{status:number}}. Check that the token has the `api` scope and at least the Reporter role, and that the project has issues turned on.",
  giteaRefused:
    "Gitea answered {{status:number}}. Check that the token has the scopes `write:issue`, `read:repository` and `read:user`, and that the repository has issues turned on.",
});
