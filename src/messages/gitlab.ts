import { defineMessages } from "./message.ts";

export const GITLAB = defineMessages("gitlab", {
  noToken:
    "There is no token. Set `GITLAB_TOKEN` to an access token with the `api` scope. A merge request's pipeline usually gets no protected variables.",
  badToken: "GitLab answered 401: the token is wrong or has expired. Set `GITLAB_TOKEN` to a valid access token.",
  noPermission:
    "GitLab answered {{status:number}}. Check that the merge request exists, and that the token has the `api` scope and at least the Reporter role in its project.",
  readOnly:
    "GitLab answered 403: the token may not write. Check that it has the `api` scope, that the discussion is not locked, and that the project is not archived.",
  invalid: "GitLab answered {{status:number}}: it did not accept the request. Read the report in the job's log.",
  rateLimit: "GitLab's rate limit did not lift in time. Run the job again later.",
  failed: "GitLab answered {{status:number}}. Run the job again.",
  timeout: "GitLab did not answer in time. Run the job again, or raise `PLANSIFT_GITHUB_TIMEOUT`.",
  notTheApi: "The answer was not from GitLab's API. Check `--api-url` or `CI_API_V4_URL`, which ends in `/api/v4`.",
  certificate:
    "GitLab's certificate is not trusted. If a private authority signed it, name that authority's certificate in `NODE_EXTRA_CA_CERTS`.",
  unreachable: "GitLab could not be reached. Check its address, `https_proxy` and the network, then run the job again.",
  noDiff: "GitLab has not worked out the merge request's diff yet. Run the job again.",
  notADeveloper: "They do not have the Developer role or a higher one in this project.",
  groupNotVisible: "A group counts only if the token can read its members.",
  editorUnknown: "The comment has changed since it was posted, and GitLab did not say who changed it. Post a new one.",
  retry: "GitLab starts no job for a comment. After you approve, retry this job.",
});
