import { join } from "node:path";
import { InputError } from "../errors.ts";
import { jsonencode } from "../hcl/print.ts";
import { parseJson } from "../plan/json.ts";
import { child, equal, isObject, stringAt, valueAt, type Maybe, type Step, type Value } from "../plan/value.ts";
import { sentences, type Message } from "../messages/message.ts";
import { FIX, FIX_ERROR } from "../messages/fix.ts";
import type { StoredInstance } from "../remedies/repair-state/command.ts";
import { jsonIn } from "../terraform-cli/output.ts";
import { OWNER_ONLY, saveBackup } from "./backup.ts";
import { withPrivateFolder, writeNew } from "./disk.ts";
import { commandOf, folderOf, runTool, type Examined, type Runner } from "./examined.ts";
import { firstDifference, instancesIn } from "./stored.ts";

function stateIn(pulled: Buffer): Maybe {
  try {
    const { root, toValue } = parseJson(pulled.toString());
    return toValue(root);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function set(holder: Maybe, step: Step | undefined, value: Value): void {
  Object.defineProperty(holder, step ?? "", { value, enumerable: true, writable: true });
}

function notAsPlanned(plan: Examined, address: string): InputError {
  return new InputError(FIX_ERROR.otherValues({ plan: plan.name, address: plan.show.address(address) }));
}

/** Writes the repairs into a parsed state, and gives how many values changed. Throws if it is not the plan's own. */
function repair(plan: Examined, state: Maybe, instances: readonly StoredInstance[]): number {
  const { name, stateVersion, judged } = plan;
  if (stateVersion && stringAt(state, "lineage") !== stateVersion.lineage)
    throw new InputError(FIX_ERROR.otherLineage({ plan: name }));
  const stored = instancesIn(state);
  const different = firstDifference(judged.lookup.plan, stored, instances);
  if (different !== undefined) throw notAsPlanned(plan, different);
  let changed = 0;
  for (const { address, edits } of instances) {
    const attributes = stored.get(address);
    for (const { path, from, to } of edits) {
      const [holder, value] = [valueAt(attributes, path.slice(0, -1)), valueAt(attributes, path) ?? null];
      if (!isObject(holder) || !(equal(value, from) || equal(value, to))) throw notAsPlanned(plan, address);
      if (equal(value, to)) continue;
      set(holder, path.at(-1), to);
      changed++;
    }
  }
  // A repair raises the serial itself, and a second run has nothing to write.
  if (changed > 0 && stateVersion && Number(child(state, "serial")) !== stateVersion.serial)
    throw new InputError(FIX_ERROR.stateChanged({ plan: name }));
  return changed;
}

/** `state pull` decrypts what OpenTofu stores encrypted. */
function isEncrypted({ judged }: Examined, { env }: Runner): boolean {
  const files = [...(judged.lookup.source.modules.get("")?.files.values() ?? [])];
  return (
    Boolean(env.TF_ENCRYPTION) || files.some(({ file }) => /^[ \t]*encryption\s*\{|"key_provider"\s*:/m.test(file.text))
  );
}

function howToUndo(plan: Examined, runner: Runner, backup: string): Message {
  const { directory = ".", workspace = "default" } = plan.judged.lookup.source;
  const path = /^[\w./:\\-]+$/.test(backup) ? backup : `"${backup}"`;
  const command = `${commandOf(plan, runner)} state push -force ${path}`;
  return sentences(
    FIX.backup({ file: backup }),
    isEncrypted(plan, runner) && FIX.decrypted,
    FIX.restore({ workspace: plan.workspace ?? workspace, folder: directory, command }),
  );
}

/** Pulls, checks, saves a backup and pushes. Terraform itself refuses a state that is locked or has moved on since. */
export async function repairState(
  plan: Examined,
  instances: readonly StoredInstance[],
  runner: Runner,
): Promise<Message> {
  const pulled = jsonIn(await runTool(plan, runner, "state pull")) ?? Buffer.alloc(0);
  const state = stateIn(pulled);
  if (repair(plan, state, instances) === 0) return FIX.alreadyRepaired({ plan: plan.name });
  set(state, "serial", Number(child(state, "serial")) + 1);
  const workingTree = plan.judged.lookup.source.repositoryRoot ?? folderOf(plan);
  const undo = howToUndo(plan, runner, saveBackup(pulled, workingTree, runner.env));
  await withPrivateFolder(async (folder) => {
    writeNew(join(folder, "repaired.tfstate"), jsonencode(state ?? null), OWNER_ONLY);
    await runTool(plan, runner, "state push", [join(folder, "repaired.tfstate")]);
  }).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(sentences(error.reason, undo)) : error;
  });
  return sentences(FIX.repaired({ plan: plan.name }), undo);
}
