import { defineMessages } from "./message.ts";

export const FORGE = defineMessages("forge", {
  otherAddress:
    "The forge's answer points to another server, {{origin}}, and the token is not sent there. If that is the forge's own address, name it in `api-url`.",
  badAddress: "The forge's API address is not a URL. Check `GITHUB_API_URL` or `CI_API_V4_URL`, or set `api-url`.",
  noRerun: "This forge cannot run a job again from a comment. Run the blocked job again by hand.",
  noSuggestions: "This forge has no suggestions, so none were posted. The comment has the fixes.",
  suggestionNotRemoved: "An old suggestion was not removed.",
  suggestionNotPosted: "The suggestion for {{file}} was not posted; the comment has the fix.",
  suggestionsNotPosted: "No suggestions were posted; the verdict stands.",
  pullNotFound: "The comment was not posted, as its pull request could not be looked up.",
  noPull: "This run has no pull request, so there is no comment. Set `pr-number` to name one.",
  nothingToPost: "Nothing here starts a comment in the mode {{mode:word}}.",
  notPosted: "The comment was not posted; the verdict stands.",
  laterCommit: "The comment is about a later commit, {{commit}}, so this run's report is not in it: {{url}}",
  notRemoved: "An outdated comment could not be removed. Delete it by hand: {{urls}}",
  posted: "Posted the comment: {{url}}",
  updated: "Updated the comment: {{url}}",
  kept: "Kept the comment: {{url}}",
});

export const APPROVAL = defineMessages("approval", {
  noMergedPull: "No merged pull request brought this commit, so no approvals were read. Set `pr-number` to name one.",
  noOpenPull: "No open pull request ends in this commit, so no approvals were read. Set `pr-number` to name one.",
  readFrom: "This run takes its approvals from the comments on {{pulls}}.",
  noWriteAccess: "They have no write access to this repository.",
  accessUnknown: "Their access could not be checked.",
  teamUnknown: "Their membership of {{team}} could not be checked.",
  notAnApprover: "They are not among the config file's approvers, {{names}}.",
  teamNotVisible: "A team counts only if the token can read its members.",
  changed: "The comment changed while it was read. Run the job again.",
  editedByOther: "Someone else edited the comment. Post a new one.",
  editorUnknown: "The comment was edited, and GitHub did not say by whom. Post a new one.",
  ownPull: "The config file forbids approving one's own pull request.",
  authorUnknown: "The pull request's author could not be checked.",
  notAPerson: "Only a person can approve.",
  hidden: "The comment is hidden. Unhide it, or post a new one.",
  quoted: "The line is in a quote, in code or in HTML. Post it as plain text, on a line of its own.",
  ambiguous:
    "That fingerprint is from an earlier release and leaves out a secret part of the address or id, so it could name another object. Approve again, with the line in this report.",
  outdated:
    "The change weakens a safeguard that this fingerprint does not cover. Approve again, with the line in this report.",
  refusedBy: "The approval of {{blocked:codes}} by {{by}} does not count.",
  moreRefused: {
    one: "One earlier approval does not count either.",
    other: "{{count:number}} earlier approvals do not count either.",
  },
  unreadOn: "Approvals on {{pull}} could not be read, so what they may cover stays blocked.",
  unread: "Approvals could not be read, so what they may cover stays blocked.",
  codeRefused: "The approval code {{code}} does not count.",
  matchesNothing: "The approval code {{code}} matches nothing that blocks.",
  refused: "The approval does not count.",
});
