import { code } from "../../messages/prose.ts";
import type { Complaint } from "../../terraform-cli/output.ts";
import type { Ending, Launch } from "../../terraform-cli/terraform-cli.ts";

/** One run of `show`, as its user would name things. */
export interface Attempt {
  readonly command: string;
  readonly folder: string;
  readonly isEncrypted: boolean;
}

const place = (folder: string): string => (folder === "." ? "the current folder" : code(folder));
const saveJson = (command: string): string => code(`${command} show -json tfplan > plan.json`);
const passJson = (command: string): string => `run ${saveJson(command)} where the plan is made, and pass that file`;

export const CUT_OFF =
  "It is a zip file, as a binary plan is, but it is cut off or damaged. " +
  "Check that the step that writes or downloads it finished, and that nothing treated it as text.";
export const NO_PLAN_IN_ZIP =
  "It is a zip file, but not a binary plan. If it is a downloaded artifact, unpack it and name the plan inside.";
export const LEGACY =
  "It is a binary plan of Terraform 0.11 or earlier, which has no JSON output. " +
  "Run `terraform show -no-color tfplan > plan.txt` with that version, and pass that file.";
export const UNDER_WORKFLOW_RUN =
  "It is a binary plan. Reading one runs providers, which plansift never does under `workflow_run`, where the file " +
  "may come from a fork. Run plansift in the job that plans, and pass its `report-file` to this one.";

export function needsConsent(event: string): string {
  return (
    `It is a binary plan. Reading one runs providers, and under ${code(event)} those may come from a fork while the ` +
    `job holds your secrets. If this job made the plan from code that you trust, set \`terraform-command\`. ` +
    `Otherwise ${passJson("terraform")}.`
  );
}

export function namedNotFound(command: string): string {
  return (
    `It is a binary plan, and \`terraform-command\` is ${code(command)}, but no such program was found. ` +
    "Give a name on the `PATH` or the path of an executable file, with no arguments."
  );
}

export function notInstalled(tools: readonly string[], version: string | undefined, isEncrypted: boolean): string {
  const [tool = "terraform", other] = tools;
  const product = other ? "Terraform or OpenTofu" : tool === "tofu" ? "OpenTofu" : "Terraform";
  const missing = other ? `neither ${code(tool)} nor ${code(other)} is` : `${code(tool)} is not`;
  return (
    `It is ${isEncrypted ? "an encrypted" : "a binary"} plan of ${product}${version ? ` ${version}` : ""}, and ` +
    `${missing} on the \`PATH\`. Install it before this step, or name it in \`terraform-command\`, or ${passJson(tool)}.`
  );
}

export function onComplaint(complaint: Complaint, { command, folder }: Attempt): string {
  switch (complaint.kind) {
    case "version":
      return (
        `This binary plan was made by version ${complaint.planned}, but ${code(command)} runs ${complaint.running}, and ` +
        `only the same version can read it. Install ${complaint.planned}, or name it in \`terraform-command\`, or ` +
        `${passJson(command)}.`
      );
    case "init":
      return (
        `Reading this binary plan needs the providers that it was made with, and ${place(folder)} does not have them. ` +
        `Run ${code(`${command} init`)} there first, or set \`working-directory\` to the folder in which it was made.`
      );
    case "variable":
      return (
        `To read this binary plan, ${code(`${command} show`)} needs a variable again, such as one with \`const = true\`. ` +
        "Give this step what the plan got from `-var` or `-var-file`, in `TF_VAR_` variables or an `.auto.tfvars` file."
      );
    case "no-engine":
      return `${code(command)} did not find the program that it runs. Install Terraform or OpenTofu before this step.`;
    case "damaged":
      return CUT_OFF;
  }
}

export function onEnding(ending: Ending, { command, folder, isEncrypted }: Attempt, launch: Launch): string {
  const show = `${code(`${command} show -json`)}, run in ${place(folder)} to read this binary plan,`;
  switch (ending.kind) {
    case "not-started":
      return `${show} could not be started (${ending.cause}). Check that ${code(`${command} version`)} works there.`;
    case "killed":
      return `${show} was ended by ${ending.cause}. Check that the machine has enough memory for it.`;
    case "too-slow":
      return `${show} was stopped after ${launch.maxSeconds} seconds. To give it longer, ${passJson(command)}.`;
    case "too-large":
      return (
        `${show} printed more than the ${Math.floor(launch.maxBytes / 2 ** 20)} MiB that can be read. ` +
        "Split the configuration into smaller roots."
      );
    case "exited":
      if (ending.status === 0) return `${show} printed no JSON. Check that it is Terraform, OpenTofu or Terragrunt.`;
      return isEncrypted
        ? `It is an encrypted OpenTofu plan, and ${code(command)} could not decrypt it in ${place(folder)}. Give this ` +
            "step the key that the plan step has, in `TF_ENCRYPTION`, `TF_VAR_` variables or the key provider's " +
            `credentials, and check \`working-directory\`. Or ${passJson(command)}.`
        : `${show} failed with exit code ${ending.status}. Its message may hold secrets, so it is left out. ` +
            `Run ${saveJson(command)} there to see it.`;
  }
}
