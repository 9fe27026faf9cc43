import { basename, dirname, relative, resolve, sep } from "node:path";
import * as advice from "./advice.ts";
import { InputError } from "../../errors.ts";
import { runWithArguments } from "../../terraform-cli/arguments.ts";
import type { Candidate, StateVersion, Whereabouts } from "../../terraform-cli/folders.ts";
import { knownErrorIn, jsonIn, versionIn, type KnownError } from "../../terraform-cli/output.ts";
import type { Launch } from "../../terraform-cli/process.ts";
import { findTerraform, type Caller, type Ending, type Terraform } from "../../terraform-cli/terraform-cli.ts";
import { MAX_BYTES } from "../bytes.ts";
import type { Archive, Tool } from "./archive.ts";
import { withPlanFile } from "./file.ts";
import { folderOfPlan } from "./folder.ts";
import { binaryKind } from "./kind.ts";
import type { Untrusted } from "../../common/untrusted.ts";
import { BINARY } from "../../messages/input.ts";
import { sentences, type Message } from "../../messages/message.ts";

export interface ShowRequest extends Whereabouts, Caller {
  readonly untrusted?: Untrusted | undefined;
  readonly terraformCommand?: string | undefined;
  /** What the plan was made with, of which `show` may need the variables. */
  readonly planArguments?: readonly string[];
  /** `TF_DATA_DIR` */
  readonly dataFolder?: string | undefined;
}

/** What reading a binary plan found out about it, for its source and its remedies. */
export interface Provenance {
  /** Undefined if it is encrypted, as its copy of the source then is. */
  readonly snapshot: Archive["snapshot"];
  readonly workspace: string | undefined;
  readonly stateVersion: () => StateVersion | undefined;
  readonly madeIn: Candidate | undefined;
  readonly tool: Tool | "terragrunt" | undefined;
}

export interface Shown {
  readonly json: Buffer;
  readonly provenance: Provenance;
}

const LIMITS = { maxBytes: MAX_BYTES, maxSeconds: 600 };
const TOOLS: readonly Tool[] = ["terraform", "tofu"];
const ENCRYPTED: Archive = {
  writer: "tofu",
  rootFiles: new Map(),
  version: () => undefined,
  workspace: () => undefined,
  stateVersion: () => undefined,
};

/** Only the job's own definition can name a command, and so vouch for the plan. */
function checkTrust({ untrusted, terraformCommand }: ShowRequest): void {
  if (untrusted === "workflow_run") throw new InputError(BINARY.workflowRun);
  if (untrusted === undefined || terraformCommand !== undefined) return;
  const why = untrusted === "fork" ? BINARY.fork : BINARY.untrusted({ eventName: untrusted });
  throw new InputError(sentences(why, advice.passJson("terraform")));
}

function toolCalled(command: string): Provenance["tool"] {
  return (["terragrunt", "tofu"] as const).find((tool) => basename(command).toLowerCase().includes(tool));
}

/** Another version may fail in any words, or over its providers before it looks at the plan, so it is asked. */
async function diagnose(
  ending: Ending,
  archive: Archive,
  terraform: Terraform,
  launch: Launch,
): Promise<KnownError | undefined> {
  if (ending.kind !== "exited" || ending.status === 0) return undefined;
  const known = knownErrorIn(ending.stdout, ending.stderr);
  const planned = known === undefined || known.kind === "init" ? archive.version() : undefined;
  if (planned === undefined) return known;
  const asked = await terraform(["version"], launch);
  const running = asked.kind === "exited" ? versionIn(asked.stdout) : undefined;
  return running === undefined || running === planned ? known : { kind: "version", planned, running };
}

/** Has the program that wrote a binary plan print it as JSON. Throws InputError, with what to do instead. */
export async function showBinaryPlan(bytes: Buffer, request: ShowRequest, limits = LIMITS): Promise<Shown> {
  const { cwd, planPath, workingDirectory, terraformCommand: named, planArguments = [] } = request;
  const kind = binaryKind(bytes);
  if (kind === "legacy") throw new InputError(BINARY.legacy);
  const isEncrypted = kind === "encrypted";
  // The zip library builds its tables as it loads, which a plan in any other format need not wait for.
  const archive = isEncrypted ? ENCRYPTED : (await import("./archive.ts")).readArchive(bytes);
  checkTrust(request);

  const commands = named !== undefined ? [named] : archive.writer ? [archive.writer] : TOOLS;
  const madeIn = folderOfPlan(archive.rootFiles, request, request.dataFolder);
  const tool = named === undefined ? undefined : toolCalled(named);
  // Terragrunt finds its own way from the unit to its cache.
  const found = (tool === "terragrunt" ? madeIn?.unit : undefined) ?? madeIn?.folder;
  const launch = { ...limits, cwd: found ?? resolve(cwd, workingDirectory ?? dirname(planPath ?? ".")) };
  const folder = relative(cwd, launch.cwd).split(sep).join("/") || ".";

  let failure: Message | undefined;
  for (const command of commands) {
    const terraform = findTerraform(command, request);
    if (terraform === undefined) continue;
    const ending = await withPlanFile(bytes, planPath, (path) =>
      runWithArguments(terraform, { verb: "show", args: ["-json", "-no-color", path], planArguments }, launch),
    );
    const json = ending.kind === "exited" && ending.status === 0 ? jsonIn(ending.stdout) : undefined;
    if (json) {
      const used = tool ?? archive.writer ?? TOOLS.find((one) => one === command);
      const [snapshot, workspace] = [archive.snapshot, archive.workspace()];
      return {
        json,
        provenance: { snapshot, workspace, stateVersion: () => archive.stateVersion(), madeIn, tool: used },
      };
    }
    const attempt = { command, folder, isEncrypted };
    const known = await diagnose(ending, archive, terraform, launch);
    if (known?.kind !== "version")
      throw new InputError(known ? advice.onKnownError(known, attempt) : advice.onEnding(ending, attempt, launch));
    failure ??= advice.onKnownError(known, attempt);
  }
  failure ??=
    named === undefined
      ? advice.notInstalled(commands, archive.version(), isEncrypted)
      : BINARY.noSuchCommand({ named });
  throw new InputError(failure);
}
