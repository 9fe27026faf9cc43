// Reads a provider's changelog: which release updates an attribute in place, and which fixed a difference in it.
import { flatten, isHuge } from "./schema.js";

const IN_PLACE = [
  /\b(updat\w+|chang\w+|modified|upgrad\w+)[ -]in[ -]place\b|\bin[ -]place (updat|upgrad)/,
  /(no longer|not|n't) (be |marked as )?(forces?|force_?new|requires? (a )?(re-?creat|replac|new resource))/,
  /\bno longer (\w+ ){0,8}(re-?creat|replac)/,
  /\bwithout (\w+ ){0,3}(re-?creat|replac|new resource)/,
  /\bremov\w+ (the )?force ?new\b/,
  /\bcan now be (updated|changed)\b|\b(now|made|make|be) (@ )?(field )?(updat(e)?able|mutable)\b/,
  /\bupdate support\b|\b(support|supports|allow|allows|allowed) (for )?(updat(e|es|ing)|changing) (of |to |for )?(the )?@/,
  /\ballow\w* (the )?@ (\w+ )?to be (updated|changed)\b/,
];
const DIFFERENCE = /\bperma-?diffs?\b|\b(diffs?|differences?|drift)\b/;
const IS_FIXED = /\b(fix|prevent|suppress|avoid|resolv|remov|eliminat|no longer)/;
const NOT_REPLACED = /\b(avoid|prevent)\w* (\w+ ){0,2}re-?creat/;

/** Lines that say the opposite, or are about something other than a released resource. */
const OTHER = [
  /\bimmutable (in|because)\b|\bas immutable\b|\bnon-updat|\bwould not force|\battempting to update/,
  /\bnow (\w+ )?triggers? a replac|\bsilently ignored|\ballow updating @ (fields )?to\b|\bfixed (the |@ )?in-place/,
  /data[ -]?source|\(beta|\brevert|\bdeprecat/,
  /\bnow (\w+ )?(forces?|re-?creates?)\b|\bto force ?new\b|(not|n't) force (a )?new resource when/,
  /\b(detect\w*|show|will see|hid\w+|missing|no) (\w+ )?(diff|drift)|drift detection|\bdiff (was|is) not\b/,
  /(not|n't|incorrectly) (be |being )?(updat\w+ in|updat(e)?able|suppress)|\b(panic|crash)/,
];

/** What follows one of these is a condition or an aside, whose names did not change. */
const ASIDE = /\b(?:when|if|unless|while|instead of|rather than)\b|\. [A-Z]/;

/** A line about a larger block seldom holds for each thing in it. */
const MAX_BLOCK = 12;

function kindOf(line) {
  const words = line.replaceAll(/`force_?new`/gi, "forcenew").replaceAll(/`[^`]*`/g, "@");
  const says = (pattern) => pattern.test(words.toLowerCase());
  if (OTHER.some(says)) return undefined;
  if ((says(DIFFERENCE) && says(IS_FIXED)) || says(NOT_REPLACED)) return "diff-fixed-in";
  return IN_PLACE.some(says) && !says(/\berrors?\b/) ? "in-place-from" : undefined;
}

const namesIn = (text) =>
  [...text.matchAll(/`([^`]*)`/g)].map(([, name]) => name.trim().replaceAll(/\.[\d*#]+|\[\d*\]/g, ""));

/** A changelog often gives only the end of a path. The line's other names may tell which one it means. */
function pathOf(name, names, paths) {
  const ending = paths.filter((path) => `.${path}`.endsWith(`.${name}`));
  const within = ending.filter((path) => names.some((other) => other !== name && `.${path}`.includes(`.${other}.`)));
  if (within.length === 1) return within[0];
  return ending.length === 1 ? ending[0] : ending.find((path) => path === name);
}

function attributesIn(line, kind, nested) {
  if (isHuge(nested)) return [];
  const fields = flatten(nested);
  const paths = [...fields.keys()];
  const find = (text) => [...new Set(namesIn(text).flatMap((name) => pathOf(name, namesIn(line), paths) ?? []))];
  const [first, all] = [find(line.split(ASIDE)[0]), find(line)];
  const named = first.length === 0 && all.length === 1 && kind === "diff-fixed-in" ? all : first;
  const isAbove = (path) => (other) => other.startsWith(`${path}.`);
  return named.filter((path) => {
    const { optional, required, typed } = fields.get(path);
    const isArgument = optional || required || typed;
    return isArgument && !all.some(isAbove(path)) && paths.filter(isAbove(path)).length <= MAX_BLOCK;
  });
}

/** `fieldsFor` gives a type's fields in each build that has it, for a release. The first build with a name decides. */
export function releasesIn(changelog, fieldsFor) {
  const facts = [];
  let version;
  for (const raw of changelog.split(/\r?\n/)) {
    if (/^#+ v?\d/.test(raw))
      version = /unreleased/i.test(raw) ? undefined : /^#+ v?(\d+\.\d+\.\d+)(\s|$)/.exec(raw)?.[1];
    const line = raw.replaceAll(/\[([^[\]]*)\]\([^()]*\)/g, "$1");
    const kind = version && /^\s*[*-] /.test(line) ? kindOf(line) : undefined;
    if (kind === undefined) continue;
    // A line that starts with its type names others only in passing.
    const subject = /^\s*[*-] (?:resource\/(\w+):|`(\w+)` ?[-:])/.exec(line);
    for (const type of subject ? [subject[1] ?? subject[2]] : new Set(namesIn(line))) {
      const found = fieldsFor(type, version).map((fields) => attributesIn(line, kind, fields));
      for (const attribute of found.find(({ length }) => length > 0) ?? [])
        facts.push({ type, attribute, kind, version, line });
    }
  }
  return facts;
}
