import { InputError } from "../errors.ts";
import { isObject } from "./value.ts";

export const MAKE_A_PLAN = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`.";

/** The parser's own message quotes the text around the fault, which may be a secret. */
export function notJson(text: string): InputError {
  const start = /\S/.exec(text)?.[0];
  if (start === undefined)
    return new InputError(`It is empty, so the step that writes it probably failed. ${MAKE_A_PLAN}`);
  if (start !== "{") return new InputError(`It is not JSON. ${MAKE_A_PLAN}`);
  return new InputError(`Its JSON is cut off or damaged. Check that the step that writes it finished. ${MAKE_A_PLAN}`);
}

function whatItIs(root: unknown): string {
  const has = (key: string): boolean => isObject(root) && Object.hasOwn(root, key);
  if (has("encrypted_data"))
    return "It is an encrypted OpenTofu file. Run `tofu show -json tfplan > plan.json` with the key.";
  if (has("remote_plan_format"))
    return "It only points to a run in HCP Terraform. Run `terraform show -json tfplan > plan.json`, logged in there, and pass that file.";
  if (has("lineage") || has("serial")) return `It is a state file, not a plan. ${MAKE_A_PLAN}`;
  if (has("provider_schemas") && !has("resource_changes"))
    return `It holds provider schemas, not a plan. ${MAKE_A_PLAN}`;
  if (has("valid")) return `It is the output of \`terraform validate\`, not a plan. ${MAKE_A_PLAN}`;
  if (has("format_version")) {
    return `It is state, not a plan: \`terraform show -json\` was run without a plan file. ${MAKE_A_PLAN}`;
  }
  return `It is JSON, but not a Terraform plan. ${MAKE_A_PLAN}`;
}

export function notAPlan(root: unknown): InputError {
  return new InputError(whatItIs(root));
}
