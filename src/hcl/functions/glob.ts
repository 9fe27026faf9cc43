import { posix } from "node:path";
import { RE2JS } from "re2js";
import { undecided } from "./define.ts";

const SPECIAL = /[*?[\]{}\\]/;

/** The folders at the start of a pattern that hold no wildcard, and the rest of it. */
export function splitGlob(path: string, pattern: string): { fixed: string; rest: string } {
  // Terraform takes the path as a part of the pattern, and does not expand `~` in it.
  if (SPECIAL.test(path) || path.startsWith("~") || path === "") undecided();
  const parts = posix.join(".", pattern).replace(/\/$/, "").split("/");
  if (parts.at(-1) === "." || parts.at(-1) === "..") undecided();
  const count = parts.findIndex((part, at) => SPECIAL.test(part) || at === parts.length - 1);
  return { fixed: parts.slice(0, count).join("/"), rest: parts.slice(count).join("/") };
}

/** Terraform and OpenTofu read a backslash, `[!a]` and a slash between braces in different ways. */
function nameToRegex(pattern: string): string {
  return pattern.replace(
    /\*+|\{([^{}]*)\}|\[(\^?)((?:\w-\w|[\w.])+)\]|./gsu,
    (token, choices?: string, not?: string, set?: string) => {
      if (token.startsWith("*")) return "[^/]*";
      if (token === "?") return "[^/]";
      if (choices !== undefined) {
        if (/\*\*|\[/.test(choices) || choices.split(",").some((one) => /^\.{0,2}$/.test(one))) undecided();
        return `(?:${choices.split(",").map(nameToRegex).join("|")})`;
      }
      if (set === undefined) return SPECIAL.test(token) ? undecided() : RE2JS.quote(token);
      if (set.match(/\w-\w/g)?.some((range) => range.charAt(0) > range.charAt(2))) undecided();
      return `[${not ? "^/" : ""}${set}]`;
    },
  );
}

/** An RE2 pattern, so that no glob can take long. JavaScript's glob libraries also give `(` and `+` a meaning. */
export function globToRegex(pattern: string): string {
  const parts = pattern.split("/");
  return parts
    .map((part, at) => {
      const isLast = at === parts.length - 1;
      if (part === "**") return isLast ? "(?s:.+)" : "(?:[^/]+/)*";
      return nameToRegex(part) + (isLast ? "" : "/");
    })
    .join("");
}
