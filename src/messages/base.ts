import { defineMessages } from "./message.ts";

export const BASE = defineMessages("base", {
  none: "There is no base commit to compare the source with.",
  noDefaultBranch:
    "The checkout has no default branch, such as `origin/main`. Name the target branch with `--base-ref`, or `base-ref` in a workflow.",
  noCommit: "The repository has no commit yet. Commit the source that was applied.",
  noSuchRef: "git does not find {{ref}} in the checkout. Fetch that commit, or name another.",
  noMergeBase:
    "The checkout does not show where it branched from {{ref}}. Fetch its history with `fetch-depth: 0` in a workflow, or with `git fetch --unshallow origin`.",
  otherWork:
    "The checkout has commits that are not the pull request's, and the target branch here lacks them. If the job pulls that branch, pull it from `origin`.",
  fetch: "Fetch the base commit. In a workflow, give the checkout `fetch-depth: 0` and no filter.",
  partialClone: "The checkout lacks files of the base, as a partial clone does. Clone without a filter.",
  noRepository:
    "The plan is not in a git repository. Run plansift in a git checkout of the source. `--base-ref` names the branch to compare with.",
  refWithoutRepository:
    "git does not find {{ref}}, because the plan is not in a git repository. Run plansift in a git checkout of the source.",
  noGit: "git is not on the `PATH`. Install it before the checkout.",
  gitFailed: "{{command}} failed: {{output}}.",
  tooManyFiles: "The repository has more files than GitHub lists.",
  tooManyChanges: "More than {{max:number}} source files differ from the base.",
});
