import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { InputError } from "../errors.ts";
import { FORGE_NAMES, isOwnRepository } from "../ci/ci.ts";
import { forgeAccess } from "./forge.ts";
import { COMMENT_MODES, FAIL_ON, FORMATS, fromEnvironment, kebabCase, parseSettings, unlessBlank } from "./settings.ts";
import type { Environment, Settings } from "./settings.ts";
import { SETTINGS } from "../messages/settings.ts";

const EPILOGUE = `
Exit codes:
  0  the plans pass
  1  a change blocks
  2  a plan could not be read or is errored, or the usage is wrong

Example:
  terraform plan -out=tfplan && terraform show -json tfplan | plansift -`;

type Flags = { comment?: true; suggestions?: true; labels?: true; issue?: true; varFile?: string[] } & Partial<
  Record<"commentWhen" | "forge" | "apiUrl" | "headSha" | "repo" | "prNumber" | "workspace", string>
>;

const VAR_FILE = ["--var-file <file>", "a file that the plan was given with -var-file; repeatable"] as const;
const WORKSPACE = [
  "--workspace <name>",
  "the workspace in which the plan was made (default: from TF_WORKSPACE)",
] as const;

const more = (file: string, others: string[] = []): string[] => [...others, file];

/** It only names the options. `parseSettings` checks their values and holds the defaults, as it does for the action. */
export function command(): Command {
  return new Command("plansift")
    .description(
      "Tells real changes in a Terraform plan from spurious ones, and fails if data would be lost that nobody asked to lose.",
    )
    .usage(
      "[options] <plan-file>...\n       plansift fix [options] <plan-file>...\n       plansift record [options] <applied> <after>",
    )
    .argument(
      "[plan-file...]",
      'a plan (binary, JSON or text) or a saved report: a path, a glob, or "-" for standard input',
    )
    .option("--format <format>", `${FORMATS.join(", ")} (default: text)`)
    .option("--fail-on <levels>", `${FAIL_ON.join(", ")}, or several with commas (default: unasked)`)
    .option("--plan-name <name>", "the plan's name in the report (default: its path from the repository root)")
    .option("--expected-plans <names>", 'the plans that must be there, with commas, or "none" if there may be none')
    .option("--working-directory <dir>", "where the .tf files are (default: the plan file's folder)")
    .option("--terraform-command <program>", "reads a binary plan (default: terraform or tofu, whichever wrote it)")
    .option(
      "--config-file <file>",
      "the config file (default: .plansift.yml or .github/plansift.yml in the repository, if present)",
    )
    .option("--approve <code>", "let the finding with this code pass; repeatable", more)
    .option("--base-ref <ref>", "the commit to compare the source with, to tell who asked for each change")
    .option(...VAR_FILE, more)
    .option(...WORKSPACE)
    .option(
      "--baseline <file>",
      "an earlier plan or saved report to compare with: a path or a glob, and repeatable",
      more,
    )
    .option(
      "--history <file>",
      "what `plansift record` wrote after the last apply: a path or a glob, and repeatable",
      more,
    )
    .option(
      "--comment",
      "read approvals and post the report on a pull request, with GITHUB_TOKEN, GITLAB_TOKEN or GITEA_TOKEN",
    )
    .option("--forge <name>", `${FORGE_NAMES.join(", ")}, for --comment (default: from the CI, or github)`)
    .option("--api-url <url>", "the address of the forge's API, for --comment (default: from the CI)")
    .option("--repo <owner/name>", "the repository, for --comment")
    .option("--pr-number <n>", "the pull request, for --comment")
    .option("--comment-when <mode>", `when to start a comment: ${COMMENT_MODES.join(", ")} (default: on-changes)`)
    .option("--comment-key <key>", "keeps this comment apart from those of other jobs")
    .option("--issue", "on the default branch, keep an issue about real changes, with the token of --comment")
    .option("--suggestions", "offer proven edits as review suggestions, with --comment")
    .option("--labels", "keep one label for the result on the pull request; it finds the forge as --comment does")
    .option("--head-sha <sha>", "the commit that was planned, recorded in the comment")
    .enablePositionalOptions()
    .helpCommand(false)
    .version(version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .addHelpText("after", EPILOGUE);
}

export function label(key: string): string {
  if (key === "githubTimeout") return "PLANSIFT_GITHUB_TIMEOUT";
  if (key === "planFiles") return "<plan-file>";
  if (key === "varFiles") return "--var-file";
  return key === "comment" ? "--comment-when" : `--${kebabCase(key)}`;
}

export function settingsOf(
  planFiles: string[],
  { comment, commentWhen, suggestions, labels, issue, varFile: varFiles, workspace, ...flags }: Flags,
  env: Environment,
  nameOf = label,
): Settings {
  const jobToken = unlessBlank(env.GITHUB_TOKEN);
  const access = (comment ?? labels ?? issue) && forgeAccess(flags, env, jobToken);
  // In a workflow, the event says where.
  const hasEvent = unlessBlank(env.GITHUB_EVENT_PATH) !== undefined && isOwnRepository(access ?? {}, env);
  if (issue && access?.repo === undefined) throw new InputError(SETTINGS.issueWhere);
  if ((comment ?? labels) && access && (access.repo === undefined || (access.prNumber === undefined && !hasEvent))) {
    throw new InputError(SETTINGS.commentWhere);
  }
  // Without --comment, --labels or --issue, the forge is asked nothing, not even for approvals.
  const where = access
    ? {
        ...access,
        comment: comment ? commentWhen : "never",
        suggestions: comment && suggestions && "true",
        labels: labels && "true",
        issue: issue && "true",
      }
    : { repo: undefined, prNumber: undefined, comment: "never", token: jobToken };
  const planned = { varFiles, workspace: workspace ?? unlessBlank(env.TF_WORKSPACE) };
  return parseSettings({ ...flags, ...where, ...planned, ...fromEnvironment(env), planFiles }, nameOf);
}

function fixCommand(): Command {
  return new Command("fix")
    .description("Applies the proven remedies of a plan's spurious changes. It exits with 1 if a risky change is left.")
    .usage("[options] <plan-file>... [-- <arguments of terraform plan>]")
    .argument("[plan-file...]", "a binary or JSON plan: a path or a glob")
    .option("--dry-run", "print the patch, and change nothing")
    .option("--verify", "plan again, and put the files back if that fails or loses more")
    .option("--state", "repair the state too, after a backup")
    .option("--address <address>", "apply the best remedy here although it is not proven; repeatable", more)
    .option("--ignore-changes <address>", "apply `ignore_changes` here; repeatable", more)
    .option("--working-directory <dir>", "where the .tf files are (default: the plan file's folder)")
    .option(...VAR_FILE, more)
    .option(...WORKSPACE)
    .option("--terraform-command <program>", "the program to run (default: the one that made the plan)")
    .option(
      "--config-file <file>",
      "the config file (default: .plansift.yml or .github/plansift.yml in the repository, if present)",
    )
    .helpOption("-h, --help", "print this help");
}

function recordCommand(): Command {
  return new Command("record")
    .description("Prints the history for --history: the differences that an apply did not settle.")
    .argument("<applied>", "the plan that was applied, binary or JSON")
    .argument("<after>", "a plan that was made right after the apply, with a refresh")
    .option("--plan-name <name>", "the only plan that the history is for (default: any of this folder and workspace)")
    .option("--working-directory <dir>", "where the .tf files are (default: the plan file's folder)")
    .option(...WORKSPACE)
    .option("--terraform-command <program>", "reads a binary plan (default: terraform or tofu, whichever wrote it)")
    .option(
      "--config-file <file>",
      "the config file (default: .plansift.yml or .github/plansift.yml in the repository, if present)",
    )
    .helpOption("-h, --help", "print this help");
}

export interface FixSettings extends Settings {
  readonly dryRun: boolean;
  readonly verify: boolean;
  readonly state: boolean;
  readonly address: readonly string[];
  readonly ignoreChanges: readonly string[];
  readonly planArguments: readonly string[];
}

function fixSettingsOf(program: Command, args: readonly string[], env: Environment): FixSettings {
  const {
    dryRun = false,
    verify = false,
    state = false,
    address = [],
    ignoreChanges = [],
    ...flags
  } = program.opts<Partial<Omit<FixSettings, keyof Settings>>>();
  // Commander gives the words on both sides of `--` as one list.
  const planArguments = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  const planFiles = program.args.slice(0, program.args.length - planArguments.length);
  if (dryRun && verify) throw new InputError(SETTINGS.verifyDryRun);
  return {
    ...settingsOf(planFiles, { ...flags, comment: undefined }, env),
    dryRun,
    verify,
    state,
    address,
    ignoreChanges,
    planArguments,
  };
}

/** The settings that the arguments give, for any command, or the text that `--help` or `--version` asks for. */
export function readFlags(args: readonly string[], env: Environment): Settings | FixSettings | string {
  const [program, fix, record] = [command(), fixCommand(), recordCommand()];
  let [answer, chosen] = ["", program];
  for (const one of [program, fix, record])
    one
      .exitOverride()
      .configureOutput({ writeOut: (text) => (answer += text), outputError: () => undefined })
      .action(() => undefined);
  program
    .addCommand(fix)
    .addCommand(record)
    .hook("preSubcommand", (_, subcommand) => void (chosen = subcommand));
  try {
    program.parse(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return answer;
    const help = chosen === program ? "plansift --help" : `plansift ${chosen.name()} --help`;
    throw new InputError(SETTINGS.usage({ error: error.message.replace(/^error: /, "").replace("\n", " "), help }));
  }
  if (chosen === program) return settingsOf(program.args, program.opts<Flags>(), env);
  if (chosen === record) {
    if (args[0] !== "record") throw new InputError(SETTINGS.recordFirst);
    return { ...settingsOf(record.args.slice(1), record.opts<Flags>(), env), appliedPlan: record.args[0] };
  }
  if (args[0] !== "fix") throw new InputError(SETTINGS.fixFirst);
  return fixSettingsOf(fix, args, env);
}
