// The defaults that a provider's documentation states outright. Whatever is conditional or ambiguous is left out.
import { execFileSync } from "node:child_process";
import { isArgument } from "./values.js";

const STATEMENT =
  /^(?:if (?:not (?:specified|set|provided)|unspecified|unset|omitted),? )?(?:it |this (?:field |value )?)?(?:defaults? to|(?:the )?default(?: value)?(?: is|:)) (`[^`]+`|"[^"]+"|'[^']+'|[\w.-]+?)(?: if (?:not (?:specified|set|provided)|unspecified|unset|omitted))?\.?$/i;

function valueOf(literal, kind) {
  const text = literal.replace(/^`(.*)`$/, "$1").replace(/^(["'])(.*)\1$/, "$2");
  if (kind === "bool") return { true: true, false: false }[text.toLowerCase()];
  if (kind === "number") return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : undefined;
  if (kind !== "string" || /^(null|nil|)$|[{}<>[\]`]|(_UNSPECIFIED|\.)$/.test(text)) return undefined;
  // A bare word is a value only if it is written like a constant.
  return text !== literal || /^[A-Z][A-Z\d_-]+$/.test(text) ? text : undefined;
}

/** The default in the description of one argument, if it is the only thing said there about a default. */
export function statedDefault(description, kind) {
  const sentences = description
    .replaceAll(/\s+/g, " ")
    .trim()
    .split(/(?<=\.) (?=[A-Z])/);
  const prose = (sentence) => sentence.replaceAll(/`[^`]*`/g, "");
  const about = sentences.filter((one) => /\bdefaults?\b|\bnot (set|specified|provided)\b/i.test(prose(one)));
  const literals = new Set(about.map((sentence) => STATEMENT.exec(sentence)?.[1]));
  const values = new Set([...literals].map((literal) => literal && valueOf(literal, kind)));
  return values.size === 1 ? [...values][0] : undefined;
}

/** The argument reference as sections: the top level, then each block that is introduced by name. */
function sectionsOf(page) {
  const reference = /^## Arguments? Reference\s*$(.*?)^## /ims.exec(page)?.[1] ?? "";
  const sections = [{ name: "", items: [] }];
  let item;
  for (const line of reference.split("\n")) {
    const [, name, text] = /^[*-] `(\w+)`\s*-?(.*)$/.exec(line) ?? [];
    const [, anchor, block] =
      /^(?:<a name="nested_(\w+)"><\/a>)?\s*(?:An?|The|Each) `(\w+)` (?:block )?(?:supports|contains)/.exec(line) ?? [];
    if (name) sections.at(-1).items.push((item = { name, text }));
    else if (block) sections.push({ name: block, anchor, items: [] });
    else if (/^(#|<a )|\b(supports?|contains|exports)( the following)?:\s*$/.test(line)) sections.push({ items: [] });
    else if (item && line.trim() !== "" && !/^\s*([*-] `|[-~!]> |```)/.test(line)) item.text += ` ${line}`;
    if (!name && item && !item.text.endsWith(line)) item = undefined;
  }
  return sections;
}

/** The prefixes of the paths that a section describes. */
function prefixesOf({ name, anchor }, sections, fields) {
  if (name === "") return [""];
  const blocks = [...fields.keys()].filter((path) => fields.get(path).fields && path.split(".").at(-1) === name);
  const anchored = blocks.filter((path) => path.replaceAll(".", "_") === anchor);
  const isAlone = sections.filter((one) => one.name === name).length === 1;
  return (anchored.length > 0 ? anchored : isAlone ? blocks : []).map((path) => `${path}.`);
}

/** By path. `fields` is the type's flattened schema. */
export function documentedDefaults(page, fields) {
  const sections = sectionsOf(page);
  const defaults = new Map();
  for (const section of sections) {
    for (const prefix of prefixesOf(section, sections, fields)) {
      for (const { name, text } of section.items) {
        const field = fields.get(prefix + name);
        // A name that is listed twice means that the start of a block was missed.
        const isOnce = section.items.filter((one) => one.name === name).length === 1;
        if (!field || !isArgument(field) || field.required || !isOnce) continue;
        const value = statedDefault(text.replace(/^\s*\([^)]*\)/, ""), field.kind);
        if (value !== undefined) defaults.set(prefix + name, value);
      }
    }
  }
  return defaults;
}

/** Reads the page of a type from a clone of the provider's repository, at the release's tag. */
export function pagesIn(clone, version) {
  const git = (...words) => execFileSync("git", ["-C", clone, ...words], { encoding: "utf8", maxBuffer: 2 ** 26 });
  const folder = `v${version}:website/docs/r`;
  const files = new Set(git("ls-tree", "--name-only", folder).split("\n"));
  return (type) => {
    const file = `${type.slice(type.indexOf("_") + 1)}.html.markdown`;
    return files.has(file) ? git("show", `${folder}/${file}`) : "";
  };
}
