interface Failure {
  readonly message?: string;
  readonly response?: { readonly status: number; readonly headers: Readonly<Record<string, unknown>> };
}

export function isRateLimit(status: number, header: (name: string) => unknown, text: string): boolean {
  if (status !== 403) return status === 429;
  return header("x-ratelimit-remaining") === "0" || Boolean(header("retry-after")) || /rate limit/i.test(text);
}

/** The status of GitHub's answer to a failed request, with 429 for every rate limit. Undefined if none came. */
export function statusOf(error: unknown): number | undefined {
  const { response, message = "" } = error as Failure;
  if (!response) return undefined;
  return isRateLimit(response.status, (name) => response.headers[name], message) ? 429 : response.status;
}

/** Whether the token may not do this, or the thing is not there: GitHub answers 404 to either. */
export function isRefusal(error: unknown): boolean {
  const status = statusOf(error);
  return status === 403 || status === 404;
}

/** Only the message tells the causes of a 403 apart. */
function whyForbidden({ message = "" }: Failure): string {
  if (/\bis locked\b/i.test(message)) return "the conversation is locked. Unlock it, and run the job again.";
  if (/more than [\d,]{1,9} comments/i.test(message))
    return "the pull request has as many comments as GitHub allows. Read the report in the job summary, or open a new pull request.";
  if (/\barchived\b/i.test(message)) return "the repository is archived, so nothing can be posted in it.";
  return (
    "the token may not write. Add `pull-requests: write` to the job's `permissions`. " +
    "A pull request from a fork always has a read-only token; its report is in the job summary."
  );
}

/** Octokit's message includes each of the answer's `errors`. */
function whyInvalid({ message = "" }: Failure): string {
  if (/too long/i.test(message)) return "the text is too long. Read the report in the job's log.";
  if (/part of the (diff|same hunk|pull request)|could not be resolved|diff_hunk/i.test(message))
    return "the lines are not in the pull request's diff, which a new commit may have changed.";
  if (/too quickly|\bspam/i.test(message)) return "too much was posted in a short time. Run the job again later.";
  return "it did not accept the request. Read the report in the job's log.";
}

/** Prose. The server's own words are not repeated: they could echo the request, and with it the token. */
export function advice(error: unknown, pullRequest: string): string {
  const status = statusOf(error);
  if (status === undefined) return unreachable(error);
  const answer = `GitHub answered ${status}`;
  switch (status) {
    case 401:
      return `${answer}: the token is wrong or has expired. Give a valid one.`;
    case 403:
      return `${answer}: ${whyForbidden(error as Failure)}`;
    case 404:
      return `${answer}. Check that ${pullRequest} exists, and that the token has \`pull-requests: write\` there.`;
    case 422:
      return `${answer}: ${whyInvalid(error as Failure)}`;
    case 429:
      return "GitHub's rate limit did not lift in time. Run the job again later.";
    default:
      return `${answer}. Run the job again.`;
  }
}

/** Prose: why no usable answer came, and the fix. */
export function unreachable(error: unknown): string {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause.name === "TimeoutError") {
      return "GitHub did not answer in time. Run the job again, or raise `PLANSIFT_GITHUB_TIMEOUT`.";
    }
    if (cause.name === "SyntaxError") {
      return "The answer was not from GitHub's API. Check `GITHUB_API_URL`: an Enterprise Server's ends in `/api/v3`.";
    }
    if (/CERT|UNABLE_TO_VERIFY/.test(String((cause as NodeJS.ErrnoException).code))) {
      return "GitHub's certificate is not trusted. Check it, and name a private authority in `NODE_EXTRA_CA_CERTS`.";
    }
  }
  return "GitHub could not be reached. Check `GITHUB_API_URL`, `https_proxy` and the network, then run the job again.";
}
