import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { expectedPlans, plainName } from "./plan-names.ts";

export const FAIL_ON = ["risky", "stateful", "spurious", "never"] as const;
export const COMMENT_MODES = ["on-changes", "on-risk", "always", "never"] as const;
export const FORMATS = ["text", "markdown", "json"] as const;
/** In seconds. The verdict does not depend on the comment, so a job is not held up for longer than this. */
const DEFAULT_GITHUB_TIMEOUT = 120;

const oneOf = <const T extends readonly string[]>(values: T, more = ""): z.ZodMiniEnum<z.core.util.ToEnum<T[number]>> =>
  z.enum(values, `must be one of ${values.join(", ")}${more}`);
const matching = (pattern: RegExp, message: string): z.ZodMiniString<string> =>
  z.string().check(z.regex(pattern, message));

const failOn = z.pipe(
  z.pipe(
    z.string(),
    z.transform((text) => [...new Set(text.split(",").map((level) => level.trim()))]),
  ),
  z.array(oneOf(FAIL_ON, ", or several of them with commas")),
);

const settingsSchema = z.object({
  planFiles: z
    .array(matching(/./, "has an empty name: check that the variable which holds it is set"))
    .check(z.minLength(1, "is missing: name a saved plan, or the output of `terraform show -json`")),
  planName: z.optional(z.pipe(matching(/\S/, "must not be empty"), z.transform(plainName))),
  expectedPlans: z.optional(expectedPlans),
  /** GITHUB_WORKSPACE */
  checkout: z.optional(z.string()),
  /** GITHUB_EVENT_NAME */
  eventName: z.optional(z.string()),
  /** Where a shortened comment sends its reader. Only the action sets these. */
  wholeReport: z.optional(z.literal("report-file")),
  reportUrl: z.optional(z.string()),
  workingDirectory: z.optional(matching(/\S/, "must not be empty")),
  /** It starts a program, so the config file, which a pull request can edit, has no such key. */
  terraformCommand: z.optional(matching(/\S/, "must be a program's name or path")),
  /** TF_DATA_DIR */
  dataFolder: z.optional(z.string()),
  configFile: z.optional(matching(/\S/, "must not be empty")),
  format: z._default(oneOf(FORMATS), "text"),
  failOn: z._default(failOn, ["risky"]),
  comment: z._default(oneOf(COMMENT_MODES), "on-changes"),
  commentKey: z._default(matching(/^.{1,200}$/, "must be one line of 1 to 200 characters"), "default"),
  repo: z.optional(matching(/^[\w.-]+\/[\w.-]+$/, "must be written as OWNER/NAME")),
  prNumber: z.optional(z.pipe(matching(/^[1-9]\d{0,9}$/, "must be a pull request's number"), z.transform(Number))),
  headSha: z.optional(matching(/^[\da-f]{7,64}$/i, "must be a commit's hash")),
  token: z.optional(z.string()),
  githubTimeout: z._default(
    z.pipe(matching(/^[1-9]\d{0,3}$/, "must be a number of seconds from 1 to 9999"), z.transform(Number)),
    DEFAULT_GITHUB_TIMEOUT,
  ),
  apiUrl: z._default(z.string(), "https://api.github.com"),
});

export type Settings = z.output<typeof settingsSchema>;
export type Environment = Readonly<Record<string, string | undefined>>;

/** Validates what an entry collected. `label` gives a setting the name under which that entry's user knows it. */
export function parseSettings(raw: Partial<Record<keyof Settings, unknown>>, label: (key: string) => string): Settings {
  const parsed = settingsSchema.safeParse(raw);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => {
    const key = path[0] as keyof Settings;
    const given = raw[key];
    return `${label(key)} ${message}.${typeof given === "string" ? ` It is ${JSON.stringify(given)}.` : ""}`;
  });
  throw new InputError([...new Set(faults)].join(" "));
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** CI systems pass a value that is not set as an empty string. */
export function unlessBlank(value: string | undefined): string | undefined {
  const trimmed = value?.trim();
  return trimmed === "" ? undefined : trimmed;
}
