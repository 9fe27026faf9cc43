import type { Cursor } from "../diff/diff.ts";
import { formatPath, IDENTIFIER } from "../plan/path.ts";
import { children, isEmpty, isList, isObject, isScalar, isZero, UNKNOWN, type Maybe } from "../plan/value.ts";
import type { Site } from "../rules/site.ts";
import { isSecretByPlace, type Secrecy } from "../secrets/secrets.ts";
import { contextOf, hasPort, identityOf } from "./identity.ts";
import { firstLines, lineDiff, signed } from "./line-diff.ts";
import { valueLines } from "./queries.ts";
import { HIDDEN, isLong, type Redactor } from "./redactor.ts";
import type { DifferenceReport } from "./schema.ts";
import { asWritten } from "./as-written.ts";
import { listValues } from "./values.ts";

/** What a difference needs, besides its path and its two values, to be readable. */

/** The cursors from the top down to a site, by the length of their paths. */
function ancestorsOf(site: Site): Map<number, Cursor> {
  const ancestors = new Map<number, Cursor>();
  for (let at: Cursor["parent"] = site; "path" in at; at = at.parent) ancestors.set(at.path.length, at);
  return ancestors;
}

/** The path, with each block by what identifies it. */
export function placeOf(redact: Redactor, site: Site): Pick<DifferenceReport, "label" | "context"> {
  const secrets = redact.display;
  const { path, subject, documents } = site;
  if (redact.hidesValues || !path.some((step) => typeof step === "number")) return {};
  const ancestors = ancestorsOf(site);
  const depth = Math.max(secrets.depth(subject, site) ?? path.length, 1);
  let [label, context]: [string, string?] = [""];
  for (const [index, step] of path.slice(0, depth).entries()) {
    if (typeof step === "string") {
      const key = (index > 0 || subject.type === "") && secrets.inText(step) ? HIDDEN : step;
      label += (label && IDENTIFIER.test(key) ? "." : "") + formatPath([key]);
      continue;
    }
    const at = ancestors.get(index + 1);
    const side = isObject(at?.before) ? "before" : "after";
    const isAlone = [at?.parent.before, at?.parent.after].every((list) => children(list).length <= 1);
    if (at === undefined || !isObject(at[side])) continue;
    // A lone block needs no name, but a rule means nothing without its port.
    if (isAlone && index < (documents[0]?.depth ?? Infinity) && !hasPort(at[side])) continue;
    const [block, secrecy] = [asWritten(at[side], at.documents.at(-1), side), secrets.at(subject, at)];
    // If a name becomes a secret, its old value is one too.
    const isShown = identityOf(secrets, at.after, secrecy) !== undefined || !isObject(at.after);
    label += `[${(isShown && identityOf(secrets, block, secrecy)) || step}]`;
    if (index < path.length - 1) context = contextOf(secrets, block, secrecy) ?? context;
  }
  return { label, ...(context && { context }) };
}

function listed(redact: Redactor, sign: string, value: Maybe, secrecy: Secrecy, inDocument: boolean): string[] {
  if (value === undefined || value === UNKNOWN || isEmpty(value)) return [];
  const listing = {
    isLeftOut: (_: unknown, one: Maybe) => !inDocument && one === false,
    unknown: () => "(known after apply)",
  };
  return signed(sign, valueLines(listValues(redact, value, secrecy, listing)));
}

/** A diff, where one line cannot hold the two sides: for long text, and for a block that comes or goes. */
export function linesOf(redact: Redactor, site: Site, sides: [Maybe, Maybe], secrecy: Secrecy): string[] | undefined {
  const [before, after] = sides;
  const isHidden = sides.some((side) => isSecretByPlace(side, secrecy));
  if (redact.hidesValues || isHidden || after === UNKNOWN || site.kind === "order") return undefined;
  if (typeof before === "string" && typeof after === "string" && before !== "" && after !== "") {
    return (isLong(before) || isLong(after)) && site.kind !== "format"
      ? lineDiff(redact.display, before, after)
      : undefined;
  }
  const isLarge = (side: Maybe): boolean =>
    typeof side === "string"
      ? isLong(side)
      : !isZero(side) && !(isList(side) ? side.every(isScalar) && side.length < 4 : isScalar(side));
  // A value that gives way to a secret, or takes its place, is hidden like it.
  if (
    !sides.some(isLarge) ||
    (sides.every((side) => !isEmpty(side)) && sides.some((side) => redact.display.covers(side, secrecy)))
  )
    return undefined;
  const inDocument = site.documents.length > 0;
  const lines = [
    ...listed(redact, "-", before, secrecy, inDocument),
    ...listed(redact, "+", after, secrecy, inDocument),
  ];
  return lines.length > 0 ? firstLines(lines) : undefined;
}
