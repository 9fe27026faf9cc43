import { isAlias, isMap, isNode, isScalar, isSeq, parseAllDocuments, type Node, type Scalar, type YAMLMap } from "yaml";
import { MAX_DEPTH } from "../../plan/json.ts";
import type { Scope } from "../scope.ts";
import { convert, numberOf, stringOf } from "../values/convert.ts";
import {
  bool,
  isMapping,
  isSequence,
  NULL,
  number,
  object,
  sizeOf,
  string,
  tuple,
  type HclValue,
} from "../values/value.ts";
import { define, invalid, orUndecided, undecided, type Family } from "./define.ts";
import { NUMBER_TYPE, nullable, STRING, TEXT, VALUE } from "./parameters.ts";
import { parseClock } from "./time.ts";
import { toYaml } from "./yaml-encode.ts";

const STANDARD_TAG = "tag:yaml.org,2002:";
const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[+-]\d\d:\d\d)?)?$/;
/** Terraform's parser follows YAML 1.1, and refuses these or reads them in another way than the library. */
const UNCERTAIN_TEXT = /[^\t\n\r -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]|\r(?!\n)/u;
/** The same for a line with a directive, a tab in its indentation, or an explicit key. */
const UNCERTAIN_LINE = /^(?:%|[ :-]*(?:\t|\?(?:\s|$)))/m;

function timestampOf(text: string): string | undefined {
  const [, year, month = "", day = "", separator = " ", hour = "", minute = "", second = "", zone] =
    TIMESTAMP.exec(text) ?? [];
  if (year === undefined || separator.startsWith(" ") !== (zone === undefined)) return undefined;
  if (/^.(?:2[4-9]|[3-9])|:[6-9]/.test(zone ?? "")) undecided();
  const padded = (parts: string[]): string[] => parts.map((part) => part.padStart(2, "0"));
  const local = `${padded([year, month, day]).join("-")}T${padded([hour, minute, second]).join(":")}`;
  return parseClock(local) && local + (zone === undefined || zone.endsWith("00:00") ? "Z" : zone);
}

/** What a scalar without quotes stands for. */
function resolve(text: string): HclValue {
  if (/^(?:~|null|Null|NULL|)$/.test(text)) return NULL;
  if (/^(?:[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON)$/.test(text)) return bool(true);
  if (/^(?:[nN]o?|NO|[fF]alse|FALSE|[oO]ff|OFF)$/.test(text)) return bool(false);
  if (/^[+-]?\.(?:inf|nan|\d+p[+-]?\d+)$/i.test(text)) undecided();
  if (/^[+-]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[+-]?\d+)?$/i.test(text)) return convert(string(text), NUMBER_TYPE);
  if (/^0(?:o[0-7]+|x[\da-fA-F]+)$/.test(text)) {
    if (BigInt(text) >= 1n << 64n) invalid();
    return number(numberOf(string(String(BigInt(text)))), 64);
  }
  return string(timestampOf(text) ?? text);
}

/** Only the library accepts an escaped slash, half of a surrogate pair, or a closing quote that is escaped. */
function checkEscapes(written: string): void {
  const rest = written.replace(/\\(?!\/|u[dD][89a-fA-F])./gs, "");
  if (rest.includes("\\") || !rest.slice(1).endsWith('"')) undecided();
}

class Decoder {
  /** An anchor has no value while its own node is read. */
  readonly #anchors = new Map<string, HclValue | undefined>();

  constructor(
    private readonly text: string,
    private readonly scope: Scope,
  ) {}

  read(node: unknown, depth: number, inFlow: boolean): HclValue {
    if (depth > MAX_DEPTH) undecided({ cause: "limit" });
    if (isAlias(node)) {
      const target = this.#anchors.get(node.source) ?? undecided();
      this.scope.spend(sizeOf(target));
      return target;
    }
    if (!isNode(node)) return NULL;
    const { anchor } = node;
    if (anchor === undefined) return this.#content(node, depth, inFlow);
    if (!/^[\w-]+$/.test(anchor)) undecided();
    this.#anchors.set(anchor, undefined);
    const value = this.#content(node, depth, inFlow);
    this.#anchors.set(anchor, value);
    return value;
  }

  #content(node: Node, depth: number, inFlow: boolean): HclValue {
    this.scope.spend(1);
    const ownTag = STANDARD_TAG + (isSeq(node) ? "seq" : isMap(node) ? "map" : "str");
    if (node.tag !== undefined && node.tag !== ownTag) undecided();
    if (isSeq(node)) return tuple(node.items.map((item) => this.read(item, depth + 1, node.flow === true)));
    if (isMap(node)) return object(this.#entries(node, depth));
    const { type, tag } = node as Scalar;
    const isBlock = type === "BLOCK_LITERAL" || type === "BLOCK_FOLDED";
    const source = isBlock ? this.#blockText(node as Scalar) : ((node as Scalar).source ?? "");
    if (inFlow && type === "PLAIN" && /\?|^:|:$/.test(source)) undecided();
    if (type === "QUOTE_DOUBLE") checkEscapes(this.#written(node));
    if (tag !== undefined || type === "QUOTE_DOUBLE" || type === "QUOTE_SINGLE") return string(source);
    // Terraform reads a block as if it were plain, and then converts it: `yes` becomes "true".
    return isBlock ? convert(resolve(source), STRING) : resolve(source);
  }

  #written({ range }: Node): string {
    return this.text.slice(range?.[0], range?.[1]);
  }

  #blockText(node: Scalar): string {
    const { source = "" } = node;
    const written = this.#written(node);
    // The library drops lines of spaces that Terraform keeps.
    if (source.trim() === "" && /\d|\n /.test(written)) undecided();
    if (written.endsWith("\n")) return source;
    // Where the text ends without a line break, only the library adds one.
    return written.slice(written.lastIndexOf("\n") + 1).trim() === "" ? undecided() : source.replace(/\n$/, "");
  }

  /** A later key wins, also if it comes from a merge. */
  #entries({ items, flow = false }: YAMLMap, depth: number): [string, HclValue][] {
    return items.flatMap(({ key, value }): [string, HclValue][] => {
      if (!isScalar(key) || key.anchor !== undefined || this.#written(key).includes("\n")) undecided();
      const name = this.#content(key, depth, flow);
      const member = this.read(value, depth + 1, flow);
      if (name.kind === "null") invalid();
      if (key.source !== "<<" || key.tag !== undefined) return [[stringOf(name), member]];
      // Only some releases can merge a list of mappings.
      if (isSequence(member)) undecided();
      return isMapping(member) ? [...member.attributes] : invalid();
    });
  }
}

function fromYaml(marked: string, scope: Scope): HclValue {
  const text = marked.replace(/^\ufeff/, "");
  if (UNCERTAIN_TEXT.test(text) || UNCERTAIN_LINE.test(text)) undecided();
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "silent" } as const;
  const documents = orUndecided(() => parseAllDocuments(text, options));
  if (documents.some(({ errors }) => errors.length > 0)) undecided();
  const isSingle = documents.length === 1 && documents[0]?.contents?.range[0] !== documents[0]?.contents?.range[1];
  // The two parsers count documents in different ways around an end marker.
  if (!isSingle && /^\.\.\./m.test(text)) undecided();
  if (documents.length !== 1) invalid();
  return new Decoder(text, scope).read(documents[0]?.contents, 0, false);
}

export const YAML: Family = {
  yamldecode: define([TEXT], ([text], { scope }) => fromYaml(text, scope)),
  yamlencode: define([nullable(VALUE)], ([value], { scope }) => string(toYaml(value, scope))),
};
