import { isNode } from "yaml";
import type { Value } from "../../plan/value.ts";
import { YamlConverter } from "../../plan/yaml.ts";
import type { ConfigError } from "./errors.ts";
import { CONFIG } from "../../messages/settings.ts";
import { sentences } from "../../messages/message.ts";

/** Aliases of aliases multiply, so a few lines could otherwise fill the memory. */
const MAX_GROWTH = 20;
const ALWAYS_ALLOWED = 100_000;

/** What a YAML node stands for, with aliases and merge keys resolved, in time and space linear in its text. */
export function dataOf(contents: unknown, textLength: number): { data: unknown; errors: readonly ConfigError[] } {
  const errors: ConfigError[] = [];
  let isTooLarge = false;
  const converter = new YamlConverter({
    maxSize: ALWAYS_ALLOWED + MAX_GROWTH * textLength,
    scalar: ({ value }) => value as Value,
    fail(problem, node) {
      // These would only follow from an earlier error.
      if ((problem === "badMerge" && errors.length > 0) || (problem === "tooLarge" && isTooLarge)) return null;
      isTooLarge ||= problem === "tooLarge";
      // YAML reads `*_table` as an alias.
      const message =
        problem === "noAnchor"
          ? sentences(CONFIG.noAnchor({ alias: String(node) }), CONFIG.quoteStars)
          : problem === "tooLarge"
            ? CONFIG.tooManyAliases
            : CONFIG[problem];
      errors.push({ offset: (isNode(node) ? node.range?.[0] : undefined) ?? 0, message });
      return null;
    },
  });
  return { data: converter.convert(contents), errors };
}
