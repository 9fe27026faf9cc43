import { LineCounter, parseDocument, visit, type Document } from "yaml";
import { InputError } from "../errors.ts";
import { code } from "../report/prose.ts";
import { QUOTE_STARS, schemaFaults, syntaxFault, type Fault } from "./faults.ts";
import { fileSchema, type ConfigFile } from "./file-schema.ts";

const MOST_FAULTS = 5;
/** Aliases of aliases multiply, so a few lines could otherwise fill the memory. */
const MOST_ALIASES = 200;

/** Text that is pasted from a web page has no-break spaces, which YAML takes for letters. */
function withPlainSpaces(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^[ \u00a0-]*(?:\w[\w-]*:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "));
}

/** YAML reads `*_table` as an alias, and its own error for that has no position. */
function danglingAliases(document: Document): Fault[] {
  const anchors = new Set<string | undefined>();
  const faults: Fault[] = [];
  visit(document, {
    Value: (_, node) => void anchors.add(node.anchor),
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      faults.push({ offset: range?.[0] ?? 0, message: `${code(`*${source}`)} names no YAML anchor. ${QUOTE_STARS}` });
    },
  });
  return faults;
}

/** Reads a config file's text. Throws InputError, which names `label` and the line of each fault. */
export function parseConfig(text: string, label: string): ConfigFile {
  const lineCounter = new LineCounter();
  const refusal = (faults: readonly Fault[]): InputError => {
    const lines = faults.map(({ offset, message }) => {
      return `${code(`${label}:${Math.max(lineCounter.linePos(offset).line, 1)}`)}: ${message}`;
    });
    const more = lines.length > MOST_FAULTS ? [`And ${lines.length - MOST_FAULTS} more.`] : [];
    return new InputError([...lines.slice(0, MOST_FAULTS), ...more].join(" "));
  };

  // The core schema keeps a date as text, even under a `%YAML 1.1` directive.
  const options = { lineCounter, schema: "core", merge: true, prettyErrors: false, logLevel: "error" } as const;
  const document = parseDocument(withPlainSpaces(text), options);
  // Later syntax errors mostly follow from the first.
  const [syntaxError] = document.errors;
  if (syntaxError) throw refusal([syntaxFault(syntaxError)]);
  const dangling = danglingAliases(document);
  if (dangling.length > 0) throw refusal(dangling);

  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch {
    const message = "Its YAML aliases expand too far, or `<<` merges what is no mapping. Write the values out.";
    throw refusal([{ offset: 0, message }]);
  }

  const parsed = fileSchema.safeParse(data ?? { version: 1 }, { reportInput: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  // Another version has other keys, and a misspelt key is also a missing one.
  const first = [
    issues.filter(({ path, input }) => path[0] === "version" && input !== undefined),
    issues.filter((issue) => issue.code === "unrecognized_keys"),
  ].find((some) => some.length > 0);
  const faults = (first ?? issues).flatMap((issue) => schemaFaults(document, issue));
  throw refusal(faults.sort((a, b) => a.offset - b.offset));
}
