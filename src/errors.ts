import { format, type Message } from "./messages/message.ts";
import { RUN } from "./messages/run.ts";

/**
 * An error in what the user gave us. Its message says the cause and the fix, and never quotes a plan's content,
 * so it is safe to print. Whoever knows the file's name puts that in front.
 */
export class InputError extends Error {
  override name = "InputError";

  constructor(readonly reason: Message) {
    super(format(reason));
  }
}

/** Why something failed. The message of an error that is not ours may quote a plan, so it is left out. */
export function reasonOf(error: unknown): Message {
  if (error instanceof InputError) return error.reason;
  return RUN.bug({ error: error instanceof Error ? error.name + whereThrown(error) : typeof error });
}

export const describeFailure = (error: unknown): string => format(reasonOf(error));

function whereThrown({ stack = "", message }: Error): string {
  const frames = stack.split("\n").slice(message.split("\n").length);
  const places = frames.flatMap((frame) => /[/\\]([\w.-]+\.[jt]s:\d+:\d+)\)?$/.exec(frame)?.[1] ?? []);
  return places.length > 0 ? ` at ${places.slice(0, 3).join(", ")}` : "";
}
