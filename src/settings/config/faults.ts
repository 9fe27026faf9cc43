import { closest, distance } from "fastest-levenshtein";
import { isAlias, isMap, isNode, isScalar, isSeq, type Document, type YAMLError } from "yaml";
import type * as z from "zod/mini";
import { code } from "../../messages/prose.ts";

export interface Fault {
  /** Where in the text it is. */
  readonly offset: number;
  /** Prose. */
  readonly message: string;
}

export const QUOTE_STARS = 'Put a pattern that starts with `*` in quotes: `"*_table"`.';
const MAX_QUOTED = 80;

const SYNTAX_FIXES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "Indent with spaces.",
  RESOURCE_EXHAUSTION: "It nests too deeply.",
  MULTIPLE_DOCS: "The file holds several documents. Remove the `---` between them.",
  BAD_ALIAS: QUOTE_STARS,
};

export function syntaxFault({ code: kind, message, pos }: YAMLError): Fault {
  const fix =
    SYNTAX_FIXES[kind] ??
    `${message}. Check the indentation, and put a value in quotes if it holds \`: \` or \`[\`, or starts with \`*\`.`;
  return { offset: pos[0], message: `This is not valid YAML. ${fix}` };
}

/** The place of the deepest part of a path that is written, and its node if the whole path is. */
function locate(document: Document, path: readonly PropertyKey[]): { offset: number; node?: unknown } {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    if (typeof step === "number") {
      // A list may be written as its only item.
      if (isSeq(node)) node = node.items[step];
      if (isNode(node)) offset = node.range?.[0] ?? offset;
      continue;
    }
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    if (pair === undefined) return { offset };
    if (isNode(pair.key)) offset = pair.key.range?.[0] ?? offset;
    node = pair.value;
  }
  return { offset, node };
}

function suggestion(given: string, known: readonly string[]): string {
  const word = given.toLowerCase();
  const nearest = closest(word, known);
  const likely =
    distance(word, nearest) <= Math.max(2, word.length / 3)
      ? nearest
      : known.find((one) => word.length > 2 && (one.includes(word) || word.includes(one)));
  return likely === undefined ? `Use one of: ${known.join(", ")}.` : `Did you mean ${code(likely)}?`;
}

function subject(path: readonly PropertyKey[]): string {
  const keys = path.filter((step) => typeof step === "string");
  const name = keys.at(-1);
  if (name === undefined) return "The file";
  return keys.length === 1 && path.length > 1 ? `This entry of ${code(name)}` : code(name);
}

/** What the user is told about one of the schema's findings. The issue must carry its input. */
export function schemaFaults(document: Document, issue: z.core.$ZodIssue): Fault[] {
  const { path, message, input } = issue;
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      offset: locate(document, [...path, key]).offset,
      message: `Unknown key ${code(key.slice(0, MAX_QUOTED))}. ${suggestion(key, message.split(", "))}`,
    }));
  }
  const { offset, node } = locate(document, path);
  if (input === undefined) {
    const fix = path[0] === "version" ? "Start the file with `version: 1`." : "Add it to this entry.";
    return [{ offset, message: `${subject(path)} is missing. ${fix}` }];
  }
  const written = isScalar(node) && issue.code !== "custom" ? (node.source ?? "").slice(0, MAX_QUOTED) : "";
  const sentences = [
    `${subject(path)} ${message}.`,
    ...(written === "" ? [] : [`It is ${code(written)}.`]),
    ...(issue.code === "invalid_value" ? [suggestion(written, issue.values.map(String))] : []),
  ];
  return [{ offset, message: sentences.join(" ") }];
}
