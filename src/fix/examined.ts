import { join } from "node:path";
import { filesOf } from "../configuration/load/module.ts";
import { InputError } from "../errors.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import { type Display, sentences, type Message } from "../messages/message.ts";
import { FIX_ERROR } from "../messages/fix.ts";
import type { Remedy } from "../remedies/remedy.ts";
import type { DisplaySecrets } from "../secrets/display.ts";
import { runWithArguments, type Verb } from "../terraform-cli/arguments.ts";
import type { StateVersion } from "../terraform-cli/folders.ts";
import type { Ending } from "../terraform-cli/process.ts";
import { findTerraform, type Caller } from "../terraform-cli/terraform-cli.ts";

/** A judged plan with its remedies. It holds true values, so only what `show` gives may be printed. */
export interface Examined {
  readonly name: string;
  readonly judged: JudgedPlan;
  readonly remedies: readonly Remedy[];
  readonly secrets: DisplaySecrets;
  readonly show: Display;
  /** The one that the plan or the user names. Its commands are run there, whichever is selected. */
  readonly workspace?: string | undefined;
  readonly stateVersion?: StateVersion | undefined;
}

export interface Runner extends Caller {
  readonly terraformCommand: string | undefined;
  /** The arguments after `--`. */
  readonly planArguments: readonly string[];
}

const LIMITS = { maxBytes: 511 * 1024 * 1024, maxSeconds: 6 * 3600, holdsLock: true };

export function checkSource({ name, judged }: Examined): void {
  const { plan, source } = judged.lookup;
  if (plan.format !== "json") throw new InputError(FIX_ERROR.noValues({ plan: name }));
  const isStale =
    source.isStale === true ||
    filesOf(source).some((file) => file.isOutdated) ||
    [...source.failures.values()].flat().some(({ cause }) => cause === "stale");
  if (isStale) throw new InputError(FIX_ERROR.stale({ plan: name }));
  if (!source.modules.has("") || source.directory === undefined)
    throw new InputError(FIX_ERROR.noSource({ plan: name }));
}

/** The folder in which the plan's commands are run. */
export function folderOf({ judged }: Examined): string {
  const { repositoryRoot = "", directory = "" } = judged.lookup.source;
  return join(repositoryRoot, directory);
}

export const commandOf = ({ judged }: Examined, runner: Runner): string =>
  runner.terraformCommand ?? judged.lookup.source.tool;

/** The program's own words may hold secrets, so they are only told apart. */
function whyFailed(ending: Ending, plan: string): Message {
  if (ending.kind !== "exited") return FIX_ERROR.unfinished;
  if (/state lock|is locked/i.test(ending.stderr)) return FIX_ERROR.locked;
  if (/serial|lineage/i.test(ending.stderr)) return FIX_ERROR.stateChanged({ plan });
  if (/required\W+variable|Unable\W+to\W+compute\W+static/i.test(ending.stderr)) return FIX_ERROR.needsVariable;
  return FIX_ERROR.runYourself;
}

/** Runs one of the plan's tool's commands in its folder, and gives its output. Throws an InputError if it fails. */
export async function runTool(
  plan: Examined,
  runner: Runner,
  verb: Verb | "plan",
  args: readonly string[] = [],
): Promise<Buffer> {
  const command = commandOf(plan, runner);
  const { planArguments } = runner;
  const env = plan.workspace === undefined ? runner.env : { ...runner.env, TF_WORKSPACE: plan.workspace };
  // The user's `TF_CLI_ARGS` are for planning.
  const terraform = findTerraform(command, { ...runner, env, isUsers: verb === "plan" });
  if (terraform === undefined) throw new InputError(FIX_ERROR.notInstalled({ command }));
  const launch = { ...LIMITS, cwd: folderOf(plan) };
  const ending = await (verb === "plan"
    ? terraform([verb, ...args], launch)
    : runWithArguments(terraform, { verb, args, planArguments }, launch));
  // With `-detailed-exitcode`, 2 means that there are changes.
  if (ending.kind === "exited" && (ending.status === 0 || (ending.status === 2 && args.includes("-detailed-exitcode"))))
    return ending.stdout;
  throw new InputError(
    sentences(FIX_ERROR.failed({ command: `${command} ${verb}`, plan: plan.name }), whyFailed(ending, plan.name)),
  );
}
