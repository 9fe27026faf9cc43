import { defineMessages } from "./message.ts";

export const GITHUB = defineMessages("github", {
  locked: "GitHub answered 403: the conversation is locked. Unlock it, and run the job again.",
  tooManyComments:
    "GitHub answered 403: the pull request has as many comments as GitHub allows. Read the report in the job summary, or open a new pull request.",
  archived: "GitHub answered 403: the repository is archived, so nothing can be posted in it.",
  readOnly:
    "GitHub answered 403: the token may not write. Add `pull-requests: write` to the job's `permissions`. A pull request from a fork always has a read-only token, so read its report in the job summary.",
  tooLong: "GitHub answered 422: the text is too long. Read the report in the job's log.",
  notInDiff: "GitHub answered 422: the lines are not in the pull request's diff. A new commit may have changed it.",
  tooFast: "GitHub answered 422: too much was posted in a short time. Run the job again later.",
  invalid: "GitHub answered 422: it did not accept the request. Read the report in the job's log.",
  notFound:
    "GitHub answered 404. Check that {{pullRequest:word}} exists, and that the token has `pull-requests: write` there.",
  rateLimit: "GitHub's rate limit did not lift in time. Run the job again later.",
  badToken: "GitHub answered 401: the token is wrong or has expired. Pass a valid one.",
  noPermission: "GitHub answered {{status:number}}. Check that the token has {{permission}}.",
  failed: "GitHub answered {{status:number}}. Run the job again.",
  timeout: "GitHub did not answer in time. Run the job again, or raise `PLANSIFT_GITHUB_TIMEOUT`.",
  notTheApi:
    "The answer was not from GitHub's API. Check `GITHUB_API_URL`. For GitHub Enterprise Server, it ends in `/api/v3`.",
  certificate:
    "GitHub's certificate is not trusted. If a private authority signed it, name that authority's certificate in `NODE_EXTRA_CA_CERTS`.",
  unreachable:
    "GitHub could not be reached. Check `GITHUB_API_URL`, `https_proxy` and the network, then run the job again.",
  noRepository: "No repository is named. Set `GITHUB_REPOSITORY`.",
  noToken: "There is no token. Set `GITHUB_TOKEN` for the CLI, or `github-token` for the action.",
  badEvent: "{{path}}: The event could not be read as JSON. Check `GITHUB_EVENT_PATH`.",
  queueWithoutPull: "The merge group's branch names no pull request. Set `pr-number`.",
  queueNotListed: "The merge queue's branches could not be listed.",
});

export const RERUN = defineMessages("rerun", {
  tooOld: "The run of {{name}} is too old to run again: GitHub allows 30 days.",
  tooManyTries: "The run of {{name}} has had the 50 tries that GitHub allows.",
  refused: "GitHub refused to start the run of {{name}} again.",
  startAnother: "Push a commit, or close and reopen the pull request, to start a new one.",
  noApproval: "This comment is not an approval on a pull request, so there is nothing to do.",
  noWriteAccess: "No job was run again: the comment's author has no write access.",
  noReply: "The reply was not posted.",
  noReaction: "The reaction was not posted.",
  pullUnread: "The pull request could not be read.",
  closed: "The pull request is closed. Run the blocked job again from its own page.",
  newCommit: "A new commit has arrived, and its run reads the comments.",
  wouldRepeat:
    "The check keeps its old result, since GitHub would run {{jobs:codes}} again with it. Push a commit for a new check, or run the job again by hand if that is safe.",
  started: "Started {{runs}} again.",
  nothingBlocked: "No job has failed at the gate, so none was run again.",
  noSuchJob:
    "No job or step for the head commit has {{name}} in its name. Run the job again by hand, and set `job-name`.",
  stillRunning: "The run in progress has not ended in time. When it has, run its job again by hand.",
  byHand: "Until then, run the blocked job again by hand.",
  ageUnknown: "This is a re-run, and GitHub did not say whether {{branch}} has changed since.",
  useNewest: "Use the branch's newest run.",
  updateBranch: "Update the pull request's branch, which starts a new run.",
  oldCommit:
    "This re-run planned an old commit: {{branch}} has since changed {{files:codes}}, and the plan may undo that.",
});
