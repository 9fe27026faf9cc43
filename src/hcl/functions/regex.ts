import { RE2JS, RE2JSSyntaxException } from "re2js";
import { cached } from "../../common/collections.ts";
import type { Scope } from "../scope.ts";
import { object, sequence, string, tuple, type HclValue, type Type } from "../values/value.ts";
import { define, invalid, spendOnText, undecided, type Family } from "./define.ts";
import { STRING, TEXT } from "./parameters.ts";
import { joinText, splitText } from "./strings.ts";

const MAX_CACHED = 64;
const compiled = new Map<string, RE2JS>();

/** Compiles a pattern, and pays for searching a text of that length with it. */
export function compile(pattern: string, length: number, scope: Scope): RE2JS {
  if (compiled.size > MAX_CACHED) compiled.clear();
  try {
    const regex = cached(compiled, pattern, () => RE2JS.compile(pattern));
    scope.spend(Math.ceil((regex.programSize() * (length + 64)) / 1024));
    return regex;
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    // Go lets two groups share a name, and its releases know different names of Unicode classes.
    if (/\\p/i.test(pattern) || /duplicate|too large|too deeply/.test(error.getDescription())) undecided();
    return invalid();
  }
}

interface Match {
  readonly start: number;
  readonly end: number;
  /** The whole match comes first. */
  readonly groups: readonly (string | null)[];
}

/** As in Go, an empty match right after another match does not count. */
function* matchesOf(regex: RE2JS, text: string, scope: Scope): Generator<Match, undefined> {
  const matcher = regex.matcher(text);
  let previousEnd = -1;
  for (let at = 0; at <= text.length && matcher.find(at);) {
    scope.spend(1 + regex.groupCount());
    const [start, end] = [matcher.start(), matcher.end()];
    if (end !== previousEnd) {
      yield { start, end, groups: Array.from({ length: regex.groupCount() + 1 }, (_, group) => matcher.group(group)) };
    }
    previousEnd = end;
    at = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
  }
}

const captured = (text: string | null = null): HclValue =>
  text === null ? { kind: "null", type: STRING } : string(text);

/** A match gives a string, a tuple or an object, according to the pattern's groups. */
function resultOf(regex: RE2JS): { type: Type; valueOf: (match: Match) => HclValue } {
  const count = regex.groupCount();
  const named = Object.entries(regex.namedGroups());
  if (count === 0) return { type: STRING, valueOf: ({ groups }) => captured(groups[0]) };
  if (named.length === 0) {
    const type: Type = { kind: "tuple", elements: Array.from({ length: count }, () => STRING) };
    return { type, valueOf: ({ groups }) => tuple(groups.slice(1).map(captured)) };
  }
  if (named.length < count) invalid();
  return {
    type: {
      kind: "object",
      attributes: new Map(
        named
          .map(([name]) => name)
          .sort()
          .map((name) => [name, STRING]),
      ),
    },
    valueOf: ({ groups }) => object(named.map(([name, group]) => [name, captured(groups[group])])),
  };
}

const GROUP_REFERENCE = /\$(?:\$|([\p{L}\p{Nd}_]+)|\{([\p{L}\p{Nd}_]+)\})/gu;

function replaceMatches(text: string, regex: RE2JS, replacement: string, scope: Scope): string {
  const named = new Map(Object.entries(regex.namedGroups()));
  let result = "";
  let copied = 0;
  for (const { start, end, groups } of matchesOf(regex, text, scope)) {
    spendOnText(scope, replacement.length);
    result += text.slice(copied, start);
    result += replacement.replace(GROUP_REFERENCE, (_, bare?: string, braced?: string) => {
      const name = bare ?? braced;
      if (name === undefined) return "$";
      const group = groups[/^(?:0|[1-9]\d{0,8})$/.test(name) ? Number(name) : (named.get(name) ?? -1)] ?? "";
      spendOnText(scope, group.length);
      return group;
    });
    copied = end;
  }
  return result + text.slice(copied);
}

export const REGEX: Family = {
  regex: define([TEXT, TEXT], ([pattern, text], { scope }) => {
    const regex = compile(pattern, text.length, scope);
    const match = matchesOf(regex, text, scope).next().value ?? invalid();
    return resultOf(regex).valueOf(match);
  }),
  regexall: define([TEXT, TEXT], ([pattern, text], { scope }) => {
    const regex = compile(pattern, text.length, scope);
    const { type, valueOf } = resultOf(regex);
    return sequence("list", Array.from(matchesOf(regex, text, scope), valueOf), type);
  }),
  replace: define([TEXT, TEXT, TEXT], ([text, search, replacement], { scope }) => {
    if (search.length > 1 && search.startsWith("/") && search.endsWith("/")) {
      return string(replaceMatches(text, compile(search.slice(1, -1), text.length, scope), replacement, scope));
    }
    const parts = splitText(text, search);
    return string(joinText(search === "" ? ["", ...parts, ""] : parts, replacement, scope));
  }),
};
