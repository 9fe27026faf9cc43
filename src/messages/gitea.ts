import { defineMessages } from "./message.ts";

export const GITEA = defineMessages("gitea", {
  noRepository: "No repository is named. Pass `--repo`.",
  noToken:
    "There is no token for this server. Set `GITEA_TOKEN`. Under Gitea's Actions, `github-token` and `GITHUB_TOKEN` are sent only to the address that the runner uses.",
  badToken: "Gitea answered 401: the token is wrong or has expired. Pass a valid one.",
  noPermission:
    "Gitea answered {{status:number}}. Check the repository's name, and that the token has the scopes `write:issue`, `read:repository` and `read:user`.",
  readOnly:
    "Gitea answered 403: the token may not comment, or the conversation is locked. Pass a token with the scopes `write:issue` and `read:user`. A job's own token cannot write for a pull request from a fork.",
  notFound: "Gitea answered 404. Check that {{pullRequest:word}} exists, and that the token's account can see it.",
  maybeNotFound:
    "Gitea answered 500, as it does for a pull request that is not there. Check that {{pullRequest:word}} exists, and run the job again.",
  archived: "Gitea answered 423: the repository is archived, so nothing can be posted in it.",
  rateLimit: "Gitea's rate limit did not lift in time. Run the job again later.",
  failed: "Gitea answered {{status:number}}. Run the job again.",
  timeout: "Gitea did not answer in time. Run the job again, or raise `PLANSIFT_GITHUB_TIMEOUT`.",
  notTheApi: "The answer was not from Gitea's API. Check `api-url`, which ends in `/api/v1`.",
  certificate:
    "Gitea's certificate is not trusted. If a private authority signed it, name that authority's certificate in `NODE_EXTRA_CA_CERTS`.",
  unreachable: "Gitea could not be reached. Check `api-url`, `https_proxy` and the network, then run the job again.",
  needsAdmin:
    "Gitea tells that only to an admin of the repository. Set `github-token` or `GITEA_TOKEN` to an admin's token, or list logins under `approvers` in the config file.",
  needsTeams:
    "Gitea shows a team only to its members and the organisation's owners. Set `github-token` or `GITEA_TOKEN` to the token of one, with the scope `read:organization`, or list logins under `approvers` in the config file.",
  edited: "The comment was edited, and Gitea does not say by whom. Post a new one.",
  tooManyPages: "Gitea's list is longer than {{max:number}} pages.",
  fileTooLarge: "A file of the base is too large for Gitea's API.",
});
