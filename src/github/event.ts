import * as z from "zod/mini";
import type { Settings } from "../config/settings.ts";

const pullRequestEvent = z.object({
  pull_request: z.object({ number: z.int(), head: z.optional(z.object({ sha: z.string() })) }),
});
/** A comment on a pull request arrives as one on an issue. */
const commentEvent = z.object({ issue: z.object({ number: z.int(), pull_request: z.object({}) }) });

/** Adds the pull request that started the workflow, unless the settings name another. */
export async function withEvent(settings: Settings): Promise<Settings> {
  if (settings.comment === "never") return settings;
  const { payload } = (await import("@actions/github")).context;
  const pull = pullRequestEvent.safeParse(payload).data?.pull_request;
  const prNumber = settings.prNumber ?? pull?.number ?? commentEvent.safeParse(payload).data?.issue.number;
  return { ...settings, prNumber, headSha: prNumber === pull?.number ? pull?.head?.sha : undefined };
}
