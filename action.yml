name: plansift
description: Blocks a Terraform plan that would destroy data or weaken a safeguard when the pull request did not ask for it.
branding:
  icon: filter
  color: purple

inputs:
  plan-file:
    description: Plans (binary, JSON or text), or saved JSON reports. Paths or globs, one a line. On `issue_comment`, leave it out to run the gate again after an approval.
  forge:
    description: "`github`, `gitlab` or `gitea`. By default, the forge that runs the workflow."
  api-url:
    description: The address of the forge's API. By default, the workflow's own.
  github-token:
    description: "The token that reads approvals and posts the comment. It needs `pull-requests: write`."
    default: ${{ github.token }}
  fail-on:
    description: What fails the step. One of unasked, stateful, safeguards, risky, spurious, new and never, or several with commas.
    default: unasked
  base-ref:
    description: A commit, branch or tag. The source is compared with its merge base. By default, the base of the pull request, merge group or push.
  var-file:
    description: The files that the plan was given with `-var-file`, one a line and in the same order.
  workspace:
    description: The workspace in which the plan was made. By default, from `TF_WORKSPACE`.
  approve:
    description: The codes of findings to let pass, one a line or with commas. Whoever can set this can approve.
  baseline:
    description: Earlier plans or saved reports to compare with. Paths or globs, one a line.
  history:
    description: What was recorded after the last apply, so that a difference which came back is known as noise. Paths or globs, one a line.
  applied-plan:
    description: The plan that was just applied. With it, the step judges nothing, and records what `plan-file`, a plan made right after, still shows.
  plan-name:
    description: The name of a single plan in the report. By default, its path from the repository root.
  expected-plans:
    description: The plans that must be there, with commas, one a line or as a JSON list. `[]` or `none` if there is nothing to plan.
  working-directory:
    description: Where the .tf files are. By default, the plan file's folder.
  terraform-command:
    description: The name or path of the program that reads a binary plan. By default, terraform or tofu, whichever wrote it.
  config-file:
    description: The config file. By default, .plansift.yml or .github/plansift.yml if it is present.
  comment:
    description: When to start a comment. One of on-changes, on-risk, always and never.
    default: on-changes
  comment-key:
    description: Keeps this step's comment apart from those of other plansift steps on the same pull request.
    default: default
  issue:
    description: Whether a run on the default branch keeps an issue about real changes, one for each comment-key.
    default: "false"
  suggestions:
    description: Whether to offer each proven edit within the pull request's diff as a review suggestion.
    default: "false"
  labels:
    description: Whether to keep one label for the result on the pull request.
    default: "false"
  job-name:
    description: On `issue_comment`, a part of the name of the job or step to run again. By default, plansift.
  pr-number:
    description: The pull request to comment on and to take approvals from. By default, the one that started the workflow.

outputs:
  blocked:
    description: "`true` whenever the step fails."
  has-changes:
    description: "`true` if there is something to apply, spurious or not."
  real-count:
    description: The number of real resource changes.
  spurious-count:
    description: The number of spurious resource changes.
  risky-count:
    description: The number of stateful resources that would be destroyed or rebuilt without a proven real cause.
  report-file:
    description: The path of the report as JSON.
  markdown-file:
    description: The path of the report as Markdown.
  history-file:
    description: With `applied-plan`, the path of the history.
  comment-url:
    description: The comment's address. Empty if there is no comment.

runs:
  using: node24
  main: dist/action.js
