import { readFileSync, statSync } from "node:fs";
import { causeOf, Refused } from "./failure.ts";

/** Larger files are generated, and parsing them would take longer than the plan. */
const MOST_BYTES = 8 * 1024 * 1024;

export function readSourceText(path: string): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Refused("unreadable");
  if (stats.size > MOST_BYTES) throw new Refused("too-large");
  return readFileSync(path, "utf8");
}

/** For a file that no verdict rests on. Undefined if it is not there, or cannot be read or parsed. */
export function readIfAble<T>(path: string, parse: (text: string) => T): T | undefined {
  try {
    return parse(readSourceText(path));
  } catch (error) {
    causeOf(error);
    return undefined;
  }
}
