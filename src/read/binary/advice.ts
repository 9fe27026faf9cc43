import type { KnownError } from "../../terraform-cli/output.ts";
import type { Ending, Launch } from "../../terraform-cli/terraform-cli.ts";
import { INPUT, BINARY } from "../../messages/input.ts";
import { sentences, type Message } from "../../messages/message.ts";

/** One run of `show`, as its user would name things. */
export interface Attempt {
  readonly command: string;
  readonly folder: string;
  readonly isEncrypted: boolean;
}

const saveJson = (command: string): string => `${command} show -json tfplan > plan.json`;
export const passJson = (command: string): Message => BINARY.passJson({ save: saveJson(command) });

export function notInstalled(tools: readonly string[], version: string | undefined, isEncrypted: boolean): Message {
  const [tool = "terraform", other] = tools;
  const product = [tool === "tofu" ? "OpenTofu" : "Terraform", version].filter(Boolean).join(" ");
  const missing = isEncrypted ? BINARY.encryptedNoTool : BINARY.noTool;
  const neither = version ? BINARY.noToolsOfVersion({ version }) : BINARY.noTools;
  return sentences(other ? neither : missing({ product, tool }), BINARY.install, passJson(tool));
}

export function onKnownError(known: KnownError, { command, folder }: Attempt): Message {
  switch (known.kind) {
    case "version":
      return sentences(BINARY.otherVersion({ ...known, command }), passJson(command));
    case "init":
      return (folder === "." ? BINARY.needsInitHere : BINARY.needsInit)({ folder, init: `${command} init` });
    case "variable":
      return BINARY.needsVariable({ show: `${command} show` });
    case "no-engine":
      return BINARY.noEngine({ command });
    case "damaged":
      return BINARY.cutOff;
  }
}

function outcome(ending: Ending, { command, isEncrypted }: Attempt, { maxSeconds, maxBytes }: Launch): Message {
  switch (ending.kind) {
    case "not-started":
      return BINARY.notStarted({ ...ending, version: `${command} version` });
    case "killed":
      return BINARY.killed(ending);
    case "too-slow":
      return BINARY.tooSlow({ maxSeconds, save: saveJson(command) });
    case "too-large":
      return sentences(BINARY.tooLarge({ max: Math.floor(maxBytes / 2 ** 20) }), INPUT.split);
    case "exited":
      if (ending.status === 0) return BINARY.noJson;
      return isEncrypted
        ? sentences(BINARY.noKey({ command }), passJson(command))
        : BINARY.failed({ status: ending.status, save: saveJson(command) });
  }
}

export function onEnding(ending: Ending, attempt: Attempt, launch: Launch): Message {
  const { command, folder } = attempt;
  const ran = folder === "." ? BINARY.ranHere : BINARY.ran;
  return sentences(ran({ show: `${command} show -json`, folder }), outcome(ending, attempt, launch));
}
