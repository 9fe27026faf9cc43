import type { Plan } from "../plan.ts";
import { channelsOf } from "./lines.ts";
import { isStreamLine, readStream } from "./stream.ts";
import { readText } from "./text.ts";

/** One of the plans in a file. */
export interface Part {
  /** What tells it from the others, such as its Terragrunt unit. */
  readonly label?: string | undefined;
  /** Throws an InputError unless the plan is whole. */
  read(): Plan;
}

/** The plans in Terraform's text output or in its `-json` stream, with any log around them. */
export function readLog(text: string): Part[] {
  return channelsOf(text).flatMap((channel) => {
    const drafts = channel.lines.some(isStreamLine) ? readStream(channel) : [];
    return [...drafts, ...readText(channel)].map((draft) => ({
      label: channel.label || undefined,
      read: () => draft.finish(),
    }));
  });
}
