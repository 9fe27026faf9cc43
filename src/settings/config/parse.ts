import { LineCounter, parseDocument } from "yaml";
import type * as z from "zod/mini";
import { InputError } from "../../errors.ts";
import { dataOf } from "./data.ts";
import { schemaErrors, syntaxError, type ConfigError } from "./errors.ts";
import { fileSchema, type ConfigFile } from "./schema.ts";
import { CONFIG } from "../../messages/settings.ts";
import { sentences } from "../../messages/message.ts";

const MAX_ERRORS = 5;
/** Finding the line of each error is a search of the file. */
const MAX_LOCATED = 50;

/** Text that is pasted from a web page has no-break spaces, which YAML takes for letters. */
function withPlainSpaces(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00a0-]*(?:\w[\w-]*:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "));
}

/** Reads a config file's text. Throws InputError, which names `label` and the line of each error. */
export function parseConfig(text: string, label: string): ConfigFile {
  const lineCounter = new LineCounter();
  const failure = (errors: readonly ConfigError[], count = errors.length): InputError => {
    const lines = errors.slice(0, MAX_ERRORS).map(({ offset, message }) => {
      return CONFIG.at({ place: `${label}:${Math.max(lineCounter.linePos(offset).line, 1)}`, message });
    });
    return new InputError(sentences(...lines, count > MAX_ERRORS && CONFIG.more({ count: count - MAX_ERRORS })));
  };

  // The core schema keeps a date as text, even under a `%YAML 1.1` directive.
  const options = { lineCounter, schema: "core", uniqueKeys: false, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(withPlainSpaces(text), options);
  // Later syntax errors mostly follow from the first.
  const [invalid] = document.errors;
  if (invalid) throw failure([syntaxError(invalid)]);
  const { data, errors } = dataOf(document.contents, text.length);
  if (errors.length > 0) throw failure(errors);

  const parsed = fileSchema.safeParse(data ?? { version: 1 }, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  // Another version has other keys, and a misspelt key is also a missing one.
  const first = [
    issues.filter(({ path, input }) => path[0] === "version" && input !== undefined),
    issues.filter((issue) => issue.code === "unrecognized_keys"),
  ].find((some) => some.length > 0);
  const each = (first ?? issues).flatMap((issue): z.core.$ZodIssue[] =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => ({ ...issue, keys: [key] })) : [issue],
  );
  const located = each.slice(0, MAX_LOCATED).flatMap((issue) => schemaErrors(document, issue));
  throw failure(
    located.sort((a, b) => a.offset - b.offset),
    each.length,
  );
}
