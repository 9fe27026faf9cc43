import { format, type Message } from "./messages/message.ts";

/**
 * A fault in what the user gave us. Its message says the cause and the fix, and never quotes a plan's content,
 * so it is safe to print. Whoever knows the file's name puts that in front.
 */
export class InputError extends Error {
  override name = "InputError";

  constructor(message: Message | string) {
    super(typeof message === "string" ? message : format(message));
  }
}

/** Prose that says why something failed. The message of an error that is not ours may quote a plan, so it is left out. */
export function describeFailure(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const what = error instanceof Error ? `${error.name}${whereThrown(error)}` : "no details";
  return `plansift failed unexpectedly (${what}), so nothing was checked. Please report this as a bug.`;
}

function whereThrown({ stack = "", message }: Error): string {
  const frames = stack.split("\n").slice(message.split("\n").length);
  const places = frames.flatMap((frame) => /[/\\]([\w.-]+\.[jt]s:\d+:\d+)\)?$/.exec(frame)?.[1] ?? []);
  return places.length > 0 ? ` at ${places.slice(0, 3).join(", ")}` : "";
}
