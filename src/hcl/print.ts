import { parseJsonDocument } from "../plan/json.ts";
import { IDENTIFIER } from "../plan/path.ts";
import { isList, isObject, textOf, type Path, type Value } from "../plan/value.ts";

const INDENT = "  ";
const MAX_ON_A_LINE = 80;
const KEYWORDS = new Set(["for", "null", "true", "false"]);
const ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", '"': '\\"', "\\": "\\\\" };

const withoutTemplates = (text: string): string => text.replace(/([$%])\{/g, "$1$1{");

export function unicodeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`;
}

const escaped = (character: string): string => ESCAPES[character] ?? unicodeEscape(character);

const visible = (text: string): string => text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, escaped);

export const quoted = (text: string): string => `"${visible(withoutTemplates(text).replace(/["\\]/g, escaped))}"`;

/** A comment that no text can break out of. */
export const comment = (text: string): string => `# ${visible(text)}`;

export const hclKey = (key: string): string => (IDENTIFIER.test(key) && !KEYWORDS.has(key) ? key : quoted(key));

/** A path as `ignore_changes` takes it. A name that follows a name is the key of a map. */
export function hclPath(path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    if (typeof path[index - 1] === "string" || !IDENTIFIER.test(step)) return `[${quoted(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join("");
}

/** The bytes that Terraform's `jsonencode` gives. */
export function jsonencode(value: Value): string {
  if (isList(value)) return `[${value.map(jsonencode).join()}]`;
  if (isObject(value)) {
    const sorted = Object.entries(value).sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    return `{${sorted.map(([key, inner]) => `${jsonencode(key)}:${jsonencode(inner)}`).join()}}`;
  }
  if (typeof value !== "string") return textOf(value) ?? "null";
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escaped);
}

function heredoc(text: string): string {
  const lines = new Set(text.split("\n").map((line) => line.trim()));
  let marker = "EOT";
  for (let count = 2; lines.has(marker); count++) marker = `EOT${count}`;
  return `<<${marker}\n${withoutTemplates(text)}${marker}`;
}

/** The most readable form that gives these very bytes: a provider may compare nothing less. */
function readableText(text: string, mayCall: boolean): string {
  const document = /^\s*[[{]/.test(text) ? parseJsonDocument(text) : undefined;
  // Terraform writes an exponent out, and Go's releases differ on how they escape \b and \f.
  if (document !== undefined && mayCall && jsonencode(document) === text && !/\d[eE][+-]?\d+[,\]}]|\\[bf]/.test(text))
    return `jsonencode(${hclValue(document)})`;
  const inLines = text.replace(/[\n\t]/g, "");
  const isPlain = visible(inLines) === inLines && !/[ \t]$/m.test(text);
  if (!isPlain || (document === undefined && !text.trim().includes("\n"))) return quoted(text);
  if (text.endsWith("\n")) return heredoc(text);
  return mayCall ? `chomp(${heredoc(`${text}\n`)}\n)` : quoted(text);
}

/** Aligns the signs of one-line arguments that follow each other, as `terraform fmt` does. */
export function aligned(members: readonly string[]): string[] {
  const nameOf = (member: string): string => /^(?:[\w-]+|"(?:[^"\\]|\\.)*")(?= = .*$)/.exec(member)?.[0] ?? "";
  const runs: string[][] = [[]];
  for (const member of members) {
    if (nameOf(member) === "") runs.push([member], []);
    else runs.at(-1)?.push(member);
  }
  return runs.flatMap((run) => {
    const width = run.reduce((max, member) => Math.max(max, nameOf(member).length), 0);
    return run.map((member) => nameOf(member).padEnd(width) + member.slice(nameOf(member).length));
  });
}

/** Indents every line but those of a heredoc, whose space is a part of its value. */
export function indented(text: string, indent = INDENT): string {
  let marker: string | undefined;
  const lines = text.split("\n").map((line) => {
    const isVerbatim = marker !== undefined || line === "";
    marker = marker === undefined ? /<<(EOT\d*)$/.exec(line)?.[1] : line === marker ? undefined : marker;
    return isVerbatim ? line : indent + line;
  });
  return lines.join("\n");
}

const braced = (members: readonly string[]): string =>
  members.length === 0 ? "{}" : `{\n${indented(aligned(members).join("\n"))}\n}`;

export const hclBlock = (name: string, members: readonly string[]): string => `${name} ${braced(members)}`;

/** Keys and values are HCL already. */
export const hclObject = (pairs: readonly (readonly [string, string])[]): string =>
  braced(pairs.map((pair) => pair.join(" = ")));

/** A known value as a constant. */
export function hclValue(value: Value): string {
  if (typeof value === "string") return quoted(value);
  if (isObject(value)) return hclObject(Object.entries(value).map(([key, one]) => [hclKey(key), hclValue(one)]));
  if (!isList(value)) return textOf(value) ?? "null";
  const texts = value.map(hclValue);
  const line = `[${texts.join(", ")}]`;
  if (line.length <= MAX_ON_A_LINE && !line.includes("\n")) return line;
  return `[\n${indented(texts.map((text) => `${text},`).join("\n"))}\n]`;
}

/** The value of an argument. A variable's value may call no function. */
export function hclArgument(value: Value, mayCall = true): string {
  return typeof value === "string" ? readableText(value, mayCall) : hclValue(value);
}
