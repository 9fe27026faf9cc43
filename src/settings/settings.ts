import * as z from "zod/mini";
import { ciOf, FORGE_NAMES, unlessBlank, type Environment } from "../ci/ci.ts";
import type { Untrusted } from "../common/untrusted.ts";
import { unique } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import { expectedPlans, plainName } from "./plan-names.ts";
import { SETTINGS } from "../messages/settings.ts";
import { sentences, type Message } from "../messages/message.ts";

export { unlessBlank, type Environment };

export const FAIL_ON = ["unasked", "stateful", "safeguards", "risky", "spurious", "new", "never"] as const;
export const COMMENT_MODES = ["on-changes", "on-risk", "always", "never"] as const;
export const FORMATS = ["text", "markdown", "json", "gitlab"] as const;
/** In seconds. The verdict does not depend on the comment, so a job is not held up for longer than this. */
const DEFAULT_GITHUB_TIMEOUT = 120;

/** zod carries only text, so each check names its message. */
type Check = {
  [Id in keyof typeof SETTINGS]: (typeof SETTINGS)[Id] extends (data: { name: string }) => Message ? Id : never;
}[keyof typeof SETTINGS];
const check = (id: Check): string => id;
const matching = (pattern: RegExp, id: Check): z.ZodMiniString<string> => z.string().check(z.regex(pattern, id));
const text = z.optional(z.string());
const notEmpty = matching(/\S/, "empty");

const planFiles = z.readonly(
  z.array(z.string().check(z.minLength(1, check("emptyName")))).check(z.minLength(1, check("noPlanFile"))),
);
const planNames = z.pipe(z.transform(expectedPlans), z.array(z.string(), check("planNames")));
const levels = z.pipe(
  z.transform((given: string) => unique(given.split(",").map((level) => level.trim()))),
  z.array(z.enum(FAIL_ON)),
);
const codesIn = (given: readonly string[]): readonly string[] =>
  unique(
    given
      .join()
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [],
  );
const seconds = matching(/^[1-9]\d{0,3}$/, "seconds");

const withoutPlans = z.object({
  planName: z.optional(z.pipe(notEmpty, z.transform(plainName))),
  expectedPlans: z.optional(z.pipe(z.string(), planNames)),
  workingDirectory: z.optional(notEmpty),
  /** It starts a program, so the config file, which a pull request can edit, has no such key. */
  terraformCommand: z.optional(matching(/\S/, "program")),
  configFile: z.optional(notEmpty),
  /** It is handed to git, so it must not read as an option. */
  baseRef: z.optional(matching(/^[^\s-]\S*$/, "ref")),
  /** As given. A relative one is looked for from the root module's folder, and then from the current one. */
  varFiles: z.optional(z.readonly(z.array(notEmpty))),
  workspace: z.optional(
    z.pipe(
      notEmpty,
      z.transform((name: string) => name.trim()),
    ),
  ),
  history: z.optional(z.readonly(z.array(notEmpty))),
  baseline: z.optional(z.readonly(z.array(notEmpty))),
  /** A CI passes a parameter as one text, which may be empty or hold several codes. */
  approve: z.optional(z.pipe(z.readonly(z.array(z.string())), z.transform(codesIn))),
  format: z._default(z.enum(FORMATS), "text"),
  failOn: z._default(z.pipe(z.string(), levels), ["unasked"]),
  comment: z._default(z.enum(COMMENT_MODES), "on-changes"),
  suggestions: z._default(z.stringbool({ error: check("boolean") }), false),
  labels: z._default(z.stringbool({ error: check("boolean") }), false),
  commentKey: z._default(matching(/^.{1,200}$/, "line"), "default"),
  issue: z._default(z.stringbool({ error: check("boolean") }), false),
  forge: z._default(z.enum(FORGE_NAMES), "github"),
  /** On GitLab it may have subgroups, or be the project's number. */
  repo: text,
  prNumber: z.optional(z.pipe(matching(/^[1-9]\d{0,9}$/, "pullNumber"), z.transform(Number))),
  headSha: z.optional(matching(/^[\da-f]{7,64}$/i, "hash")),
  jobName: text,
  token: text,
  checkout: text,
  dataFolder: text,
  eventName: text,
  untrusted: z.optional(z.custom<Untrusted>()),
  githubTimeout: z._default(z.pipe(seconds, z.transform(Number)), DEFAULT_GITHUB_TIMEOUT),
  apiUrl: z._default(z.string(), "https://api.github.com"),
});
const schema = z.object({ planFiles, ...withoutPlans.shape });

const NAME = /^(?!\.\.?$)[\w.-]+$/;
const namesRepository = z.refine<{ forge: string; repo?: string }>(
  ({ forge, repo }) => {
    if (repo === undefined || (forge === "gitlab" && /^\d+$/.test(repo))) return true;
    const names = repo.split("/");
    return names.every((name) => NAME.test(name)) && (forge === "gitlab" ? names.length >= 2 : names.length === 2);
  },
  { error: check("repo"), path: ["repo"] },
);

export interface Settings extends z.output<typeof schema> {
  /** The payload of the workflow's event, not checked yet. */
  event?: unknown;
  /** With it, the run records a history and judges nothing. `planFiles` then has the plan after the apply. */
  appliedPlan?: string | undefined;
  /** Where a shortened comment sends its reader. Only the action sets these. */
  wholeReport?: "report-file" | undefined;
  reportUrl?: string | undefined;
}
export type Access = Pick<Settings, "repo" | "token" | "apiUrl" | "githubTimeout">;
/** What a forge needs, and all that a step has which answers a comment and reads no plan. */
export type ForgeSettings = Omit<Settings, "planFiles">;
type Lists = "planFiles" | "varFiles" | "baseline" | "history" | "approve";
type Given = Partial<Record<Exclude<keyof typeof schema.shape, Lists>, string>>;

/** What both entries take from the environment. */
export function fromEnvironment(env: Environment): Given {
  return {
    checkout: unlessBlank(env.GITHUB_WORKSPACE),
    dataFolder: unlessBlank(env.TF_DATA_DIR),
    eventName: unlessBlank(env.GITHUB_EVENT_NAME),
    githubTimeout: unlessBlank(env.PLANSIFT_GITHUB_TIMEOUT),
    untrusted: ciOf(env).untrusted,
  };
}

type Label = (key: string) => string;

function parse<T>(shape: z.ZodMiniType<T>, given: Readonly<Record<string, unknown>>, label: Label): T {
  const { success, data, error } = shape.safeParse(given);
  if (success) return data;
  const byKey = new Map(error.issues.map((issue) => [String(issue.path[0]), issue]));
  const errors = [...byKey].map(([key, issue]) => {
    const name = label(key);
    const oneOf = key === "failOn" ? SETTINGS.someOf : SETTINGS.oneOf;
    const rule = Object.hasOwn(SETTINGS, issue.message)
      ? SETTINGS[issue.message as Check]({ name })
      : oneOf({ name, values: "values" in issue ? issue.values.join(", ") : "" });
    return sentences(rule, key !== "planFiles" && SETTINGS.given({ json: JSON.stringify(given[key]) }));
  });
  throw new InputError(sentences(...errors));
}

/** Validates what an entry collected. `label` gives a setting the name under which that entry's user knows it. */
export function parseSettings(given: Given & Pick<Settings, Lists>, label: Label): Settings {
  return parse(schema.check(namesRepository), given, label);
}

export function parseRerunSettings(given: Given, label: Label): ForgeSettings {
  return parse(withoutPlans.check(namesRepository), given, label);
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
