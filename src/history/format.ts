import * as z from "zod/mini";

export const VERSION = 1;

/** What `record` writes. It is stored between runs, so a field may be added but never change its meaning. */
export const historySchema = z.object({
  version: z.literal(VERSION),
  /** The root module's folder, from the repository's root. */
  root: z.string(),
  workspace: z.string(),
  /** Only where the plan was given one. */
  name: z.optional(z.string()),
  recordedAt: z.iso.datetime(),
  providers: z.array(
    z.object({
      source: z.string(),
      /** From the lock file, if there is one. */
      version: z.optional(z.string()),
      /** See `keyOfDifference`. */
      differences: z.array(z.string().check(z.regex(/^[\da-f]{64}$/))),
    }),
  ),
});

export type History = z.infer<typeof historySchema>;
