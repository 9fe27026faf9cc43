import { InputError } from "../errors.ts";
import { isObject } from "../plan/value.ts";
import { INPUT } from "../messages/input.ts";
import { sentences, type Message } from "../messages/message.ts";

/** For a cause that a new JSON plan fixes. */
export const needsPlan = (...cause: Message[]): InputError => new InputError(sentences(...cause, INPUT.makePlan));

/** For a text in which nothing like a plan was found. */
export function noPlan(text: string): InputError {
  if (!/\S/.test(text)) return needsPlan(INPUT.empty);
  return needsPlan(text.slice(0, 1000).includes("\0") ? INPUT.unknownFormat : INPUT.noPlan);
}

export const damagedJson = (): InputError => needsPlan(INPUT.damagedJson);

export function notAPlan(root: unknown): InputError {
  const has = (key: string): boolean => isObject(root) && Object.hasOwn(root, key);
  if (Array.isArray(root)) return new InputError(INPUT.list);
  if (has("encrypted_data")) return new InputError(INPUT.encrypted);
  if (has("remote_plan_format")) return new InputError(INPUT.remote);
  if (has("lineage") || has("serial")) return needsPlan(INPUT.stateFile);
  if (has("provider_schemas") && !has("resource_changes")) return needsPlan(INPUT.schemas);
  if (has("valid")) return needsPlan(INPUT.validation);
  return needsPlan(has("format_version") ? INPUT.state : INPUT.otherJson);
}
