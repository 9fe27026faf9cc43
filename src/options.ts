import { resolve } from "node:path";
import type { Option } from "commander";
import * as z from "zod/mini";
import { InputError } from "./errors.ts";
import type { Host } from "./host.ts";
import { LIBRARY } from "./messages/run.ts";
import type { FailOn } from "./report/schema.ts";
import { command, label, settingsOf } from "./settings/flags.ts";
import type { Environment, Settings } from "./settings/settings.ts";

/** The CLI's flags in camel case, with the same defaults. */
export interface Options {
  /** Plans or saved reports: paths or globs. */
  plans: readonly string[];
  /** The folder that relative paths start from. By default that of the process. */
  cwd?: string;
  /** Used in place of the process's environment, for tokens and the CI's variables, and to run git and Terraform. */
  env?: Environment;
  /** Gets each line that the CLI would write to standard error, such as why a comment was not posted. */
  log?: (level: "info" | "warning" | "error", line: string) => void;
  failOn?: FailOn | readonly FailOn[];
  planName?: string;
  /** The plans that must be there. With an empty list, there may be none. */
  expectedPlans?: string | readonly string[];
  workingDirectory?: string;
  terraformCommand?: string;
  configFile?: string;
  baseRef?: string;
  varFile?: string | readonly string[];
  workspace?: string;
  baseline?: string | readonly string[];
  /** What `plansift record` wrote: paths or globs. */
  history?: string | readonly string[];
  /** The codes of findings to let pass. */
  approve?: string | readonly string[];
  /** Read approvals, and post the report on a pull request. */
  comment?: boolean;
  forge?: "github" | "gitlab" | "gitea";
  apiUrl?: string;
  repo?: string;
  prNumber?: number;
  commentWhen?: "on-changes" | "on-risk" | "always" | "never";
  commentKey?: string;
  /** On the default branch, keep an issue about real changes. */
  issue?: boolean;
  suggestions?: boolean;
  /** Keep one label for the result on the pull request. */
  labels?: boolean;
  headSha?: string;
}

/** The type that an option must have, and the message for another. The settings check its value. */
type Kind = readonly [
  z.ZodMiniType,
  "notText" | "notList" | "notBoolean" | "notNumber" | "notVariables" | "notFunction",
];

const texts = z.array(z.string());
const textOr = <T>(other: z.ZodMiniType<T>, toText: (given: T) => string): z.ZodMiniType =>
  z.union([z.string(), z.pipe(other, z.transform(toText))]);

const TEXT: Kind = [z.string(), "notText"];
const LIST: Kind = [
  z.union([
    texts,
    z.pipe(
      z.string(),
      z.transform((one: string) => [one]),
    ),
  ]),
  "notList",
];
const OWN: Readonly<Record<string, Kind>> = {
  plans: [texts, "notList"],
  cwd: TEXT,
  // zod's records take only plain objects, and `process.env` is not one.
  env: [z.catchall(z.object({}), z.optional(z.string())), "notVariables"],
  log: [z.instanceof(Function), "notFunction"],
  failOn: [textOr(texts, (levels) => levels.join(",")), "notList"],
  expectedPlans: [textOr(texts, (names) => JSON.stringify(names)), "notList"],
  prNumber: [textOr(z.number(), String), "notNumber"],
};

function kindOf(flag: Option): Kind {
  if (flag.isBoolean()) return [z.boolean(), "notBoolean"];
  // Only a flag that can be repeated has a parser.
  return flag.parseArg ? LIST : TEXT;
}

/** Made from the CLI's flags, so that the two cannot drift apart. */
export function optionKinds(): ReadonlyMap<string, Kind> {
  const flags = command().options.filter(({ long }) => long !== "--version" && long !== "--format");
  return new Map([...flags.map((flag) => [flag.attributeName(), kindOf(flag)] as const), ...Object.entries(OWN)]);
}

/** Each option in the form in which commander gives its flag. */
function asFlags(options: unknown): Record<string, unknown> {
  if (typeof options !== "object" || options === null || Array.isArray(options))
    throw new InputError(LIBRARY.noOptions);
  const kinds = optionKinds();
  const flags: Record<string, unknown> = {};
  for (const [name, given] of Object.entries(options)) {
    const kind = kinds.get(name);
    if (!kind) throw new InputError(LIBRARY.unknownOption({ name, known: [...kinds.keys()].sort().join(", ") }));
    const { success, data } = z.optional(kind[0]).safeParse(given);
    if (!success) throw new InputError(LIBRARY[kind[1]]({ name }));
    if (data !== undefined && data !== false) flags[name] = data;
  }
  return flags;
}

function optionName(key: string): string {
  if (key === "planFiles") return "plans";
  return label(key)
    .replace(/^--/, "")
    .replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Throws an InputError for a bad option. */
export function readOptions(options: Options): { settings: Settings; host: Omit<Host, "show"> } {
  const given: Partial<Pick<Options, "plans" | "cwd" | "env" | "log">> = asFlags(options);
  const { plans = [], cwd = ".", env = process.env, log = () => undefined, ...flags } = given;
  if (plans.includes("-")) throw new InputError(LIBRARY.noStandardInput);
  return { settings: settingsOf([...plans], flags, env, optionName), host: { cwd: resolve(cwd), env, log } };
}
