import { once } from "../../common/collections.ts";
import type { Scope } from "../scope.ts";
import { bool, string } from "../values/value.ts";
import { define, invalid, spendOnText, undecided, variadic, type Family } from "./define.ts";
import { INTEGER, onText, stringList, TEXT, TEXTS } from "./parameters.ts";

const segmenter = once(() => new Intl.Segmenter("en", { granularity: "grapheme" }));
/** Unicode 15, which Terraform follows, ends a character after these marks. Later versions do not. */
const CONJUNCT_LINKER = /[\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d\u1039\u17d2\u1a60\u1b44\u1bab\ua9c0\uaaf6]/;
/** Letters whose case depends on the version of Unicode, or for which JavaScript has only a mapping to two letters. */
const UNCERTAIN_CASE = /[\u019b\u0264\u1c89\u1c8a\u1f80-\u1ffc\ua7cb-\ua7dc\u{10d50}-\u{10d85}\u{16ea0}-\u{16ed3}]/u;
/** Letters whose title case is not their upper case. */
const OWN_TITLE_CASE = /[\u01c4-\u01cc\u01f1-\u01f3\u10d0-\u10ff]/;

const isAscii = (text: string): boolean => !/[^\0-\x7f]/.test(text);

/** The characters that Terraform counts. */
export function graphemesOf(text: string, scope: Scope): string[] {
  if (isAscii(text)) return text.match(/\r\n|./gs) ?? [];
  if (CONJUNCT_LINKER.test(text)) undecided();
  // The segmenter takes quadratic time, so it gets only the pieces that need it.
  return text.split(/(?<=[\n -~])(?=[ -~])/).flatMap((piece) => {
    if (piece.length === 1) return piece;
    spendOnText(scope, piece.length ** 2 / 64);
    return Array.from(segmenter().segment(piece), ({ segment }) => segment);
  });
}

/** Go maps each code point to one other, whatever stands beside it. */
function changeCase(text: string, change: (text: string) => string): string {
  if (isAscii(text)) return change(text);
  if (UNCERTAIN_CASE.test(text)) undecided();
  return text.replace(/./gsu, (letter) => (change(letter).length === letter.length ? change(letter) : letter));
}

const upper = (text: string): string => changeCase(text, (part) => part.toUpperCase());

function title(text: string): string {
  if (OWN_TITLE_CASE.test(text)) undecided();
  return text.replace(/(?<=^|[^\w\x80-\u{10ffff}]|\p{White_Space})./gsu, upper);
}

function trim(text: string, isCut: (character: string) => boolean): string {
  const characters = Array.from(text);
  const isKept = (character: string): boolean => !isCut(character);
  return characters.slice(characters.findIndex(isKept), characters.findLastIndex(isKept) + 1).join("");
}

function chomp(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n" || text[end - 1] === "\r") end--;
  return text.slice(0, end);
}

export function joinText(parts: readonly string[], separator: string, scope: Scope): string {
  spendOnText(scope, parts.length * separator.length);
  return parts.join(separator);
}

export const splitText = (text: string, separator: string): string[] =>
  separator === "" ? Array.from(text) : text.split(separator);

export const STRINGS: Family = {
  chomp: onText(chomp),
  endswith: define([TEXT, TEXT], ([text, suffix]) => bool(text.endsWith(suffix))),
  indent: define([INTEGER, TEXT], ([spaces, text], { scope }) => {
    if (spaces < 0) invalid();
    spendOnText(scope, spaces);
    return string(joinText(text.split("\n"), `\n${" ".repeat(spaces)}`, scope));
  }),
  join: variadic([TEXT, TEXTS], TEXTS, ([separator, ...lists], { scope }) =>
    string(joinText(lists.flat(), separator, scope)),
  ),
  lower: onText((text) => changeCase(text.replaceAll("\u0130", "i"), (part) => part.toLowerCase())),
  split: define([TEXT, TEXT], ([separator, text], { scope }) => {
    const parts = splitText(text, separator);
    scope.spend(parts.length);
    return stringList(parts);
  }),
  startswith: define([TEXT, TEXT], ([text, prefix]) => bool(text.startsWith(prefix))),
  strcontains: define([TEXT, TEXT], ([text, part]) => bool(text.includes(part))),
  strrev: onText((text, { scope }) => graphemesOf(text, scope).reverse().join("")),
  substr: define([TEXT, INTEGER, INTEGER], ([text, offset, length], { scope }) => {
    const rest = graphemesOf(text, scope).slice(offset);
    // With a negative offset, Terraform takes a length of zero to mean all the rest.
    const takesAll = length < 0 || (length === 0 && offset < 0);
    return string((takesAll ? rest : rest.slice(0, length)).join(""));
  }),
  title: onText(title),
  trim: define([TEXT, TEXT], ([text, characters]) => {
    const cut = new Set(characters);
    return string(trim(text, (character) => cut.has(character)));
  }),
  trimprefix: define([TEXT, TEXT], ([text, prefix]) =>
    string(text.startsWith(prefix) ? text.slice(prefix.length) : text),
  ),
  trimspace: onText((text) => trim(text, (character) => /\p{White_Space}/u.test(character))),
  trimsuffix: define([TEXT, TEXT], ([text, suffix]) =>
    string(text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
  ),
  upper: onText(upper),
};
