import { RE2JS } from "re2js";
import type { ConfigFile } from "./schema.ts";
import { coversPath, selects } from "./select.ts";

/** What `hide` in the config file asks for. */
export class Hide {
  readonly #patterns: readonly RE2JS[];

  constructor(readonly entries: NonNullable<ConfigFile["hide"]> = []) {
    this.#patterns = entries.flatMap(({ patterns = [] }) => patterns.map((pattern) => RE2JS.compile(pattern)));
  }

  attributesOf(type: string): string[] {
    return this.entries.flatMap((entry) => (selects(entry, { type, address: "" }) ? (entry.attributes ?? []) : []));
  }

  /** `path` is written as in HCL. */
  covers(type: string, path: string): boolean {
    return this.attributesOf(type).some((attribute) => coversPath(attribute, path));
  }

  liesIn(type: string, path: string): boolean {
    return this.attributesOf(type).some((attribute) => coversPath(path, attribute));
  }

  matches(text: string): boolean {
    return this.#patterns.some((pattern) => pattern.matcher(text).find());
  }

  /**
   * Replaces all from the first match to the end of its line. Looking for each further match could take quadratic time,
   * so a text in which one is left is replaced whole.
   */
  replaceIn(text: string, replace: (secret: string) => string): string {
    if (!this.matches(text)) return text;
    const startOf = (pattern: RE2JS, line: string): number => {
      const matcher = pattern.matcher(line);
      return matcher.find() ? matcher.start() : line.length;
    };
    const lines = text.split("\n").map((line) => {
      const start = Math.min(...this.#patterns.map((pattern) => startOf(pattern, line)));
      return { kept: line.slice(0, start), secret: line.slice(start) };
    });
    if (this.matches(lines.map(({ kept }) => kept).join("\n"))) return replace(text);
    return lines.map(({ kept, secret }) => kept + (secret && replace(secret))).join("\n");
  }
}
