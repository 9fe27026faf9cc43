import { posix } from "node:path";

/**
 * The expected names that no plan answers to. A plan that is named after its file also answers to its folder, which is
 * what a matrix lists, unless it is expected under its own name.
 */
export function missingNames(expected: readonly string[], names: readonly string[]): string[] {
  const wanted = new Set(expected);
  const answered = new Set(
    names.map((name) => (wanted.has(name) || !name.endsWith(".json") ? name : posix.dirname(name))),
  );
  return [...wanted].filter((name) => !answered.has(name));
}
