import { closest, distance } from "fastest-levenshtein";
import { isAlias, isMap, isNode, isScalar, isSeq, type Document, type YAMLError } from "yaml";
import type * as z from "zod/mini";
import { CONFIG } from "../../messages/settings.ts";
import { sentences, type Message } from "../../messages/message.ts";

export interface ConfigError {
  /** Where in the text it is. */
  readonly offset: number;
  readonly message: Message;
}

const MAX_QUOTED = 80;

const SYNTAX_FIXES: Partial<Record<YAMLError["code"], Message>> = {
  TAB_AS_INDENT: CONFIG.tabs,
  RESOURCE_EXHAUSTION: CONFIG.tooDeep,
  MULTIPLE_DOCS: CONFIG.severalDocuments,
  BAD_ALIAS: CONFIG.quoteStars,
};

export function syntaxError({ code: kind, message, pos }: YAMLError): ConfigError {
  const fix = SYNTAX_FIXES[kind] ?? CONFIG.syntax({ error: message });
  return { offset: pos[0], message: sentences(CONFIG.notYaml, fix) };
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

function suggestion(given: string, known: readonly string[]): Message {
  const word = given.toLowerCase();
  const nearest = closest(word, known);
  const likely =
    distance(word, nearest) <= Math.max(2, word.length / 3)
      ? nearest
      : known.find((one) => word.length > 2 && (one.includes(word) || word.includes(one)));
  return likely === undefined ? CONFIG.useOneOf({ known: known.join(", ") }) : CONFIG.didYouMean({ likely });
}

type Data = Record<"name" | "keys", string>;
type Table = typeof CONFIG;
type Check = { [Id in keyof Table]: Table[Id] extends (data: Data) => Message ? Id : never }[keyof Table];

/** zod carries only text, so a check names its message, and the keys that it is about. */
export const check = (id: Check, keys: readonly string[] = []): string => [id, ...keys].join(" ");

/** What the user is told about one of the schema's findings. The issue must carry its input. */
export function schemaErrors(document: Document, issue: z.core.$ZodIssue): ConfigError[] {
  const { path, message, input } = issue;
  const [id, ...known] = message.split(" ") as [Check, ...string[]];
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      offset: locate(document, [...path, key]).offset,
      message: sentences(CONFIG.unknownKey({ key: key.slice(0, MAX_QUOTED) }), suggestion(key, known)),
    }));
  }
  const { offset, node } = locate(document, path);
  const data = { name: path.findLast((step) => typeof step === "string") ?? "", keys: known.join(", ") };
  if (input === undefined)
    return [{ offset, message: path[0] === "version" ? CONFIG.noVersion : CONFIG.missing(data) }];
  const mapping = path.length === 0 ? CONFIG.fileMapping : path.length === 1 ? CONFIG.mapping : CONFIG.entryMapping;
  const rule = id === "mapping" ? mapping : Object.hasOwn(CONFIG, id) ? CONFIG[id] : CONFIG.invalid;
  const written = isScalar(node) && issue.code !== "custom" ? (node.source ?? "").slice(0, MAX_QUOTED) : "";
  const hint = issue.code === "invalid_value" && suggestion(written, issue.values.map(String));
  return [{ offset, message: sentences(rule(data), written !== "" && CONFIG.given({ written }), hint) }];
}
