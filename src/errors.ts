/**
 * A fault in what the user gave us. Its message says the cause and the fix, and never quotes a plan's content,
 * so it is safe to print. Whoever knows the file's name puts that in front.
 */
export class InputError extends Error {
  override name = "InputError";
}
