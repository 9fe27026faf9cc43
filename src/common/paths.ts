import { isAbsolute, relative, sep } from "node:path";

/** The steps from a folder to a path inside it. Undefined if it lies elsewhere. */
export function stepsWithin(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path);
  const steps = way === "" ? [] : way.split(sep);
  return isAbsolute(way) || steps[0] === ".." ? undefined : steps;
}
