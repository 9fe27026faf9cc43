import { defineMessages } from "./message.ts";

export const LABELS = defineMessages("labels", {
  set: "Labelled the pull request {{label}}.",
  kept: "Kept the label {{label}}.",
  noPull: "This run has no pull request, so there is no label. Set `pr-number` to name one.",
  laterCommit: "The pull request has a later commit, so its labels were left as they are.",
  notSet: "The label {{label}} was not set; the verdict stands.",
  githubRefused:
    "GitHub refused. Check that the pull request exists, and add `pull-requests: write` to the job's `permissions`. A pull request from a fork always has a read-only token.",
  gitlabRefused:
    "GitLab refused. Check that the merge request exists, and that the token has the `api` scope and at least the Developer role.",
  giteaRefused:
    "Gitea refused. Check that the pull request exists, and that the token has the scope `write:issue` and write access to the repository.",
});
