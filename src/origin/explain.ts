import type { Base } from "../base/base.ts";
import type { Span } from "../hcl/hcl.ts";
import { mention, say, sentences, type Words } from "../judge/words.ts";
import { markedDepth } from "../plan/plan.ts";
import { isScalar, textOf, type Maybe } from "../plan/value.ts";
import { code } from "../messages/prose.ts";
import type { Site } from "../rules/site.ts";
import type { Outcome } from "./compare.ts";
import type { Dependencies } from "./dependencies.ts";
import type { EditedLines } from "./edited-lines.ts";
import { edit, unknownOrigin, unproven, type Evidence } from "./evidence.ts";
import { plainOf } from "./gives.ts";

/** The sentences that say what a comparison found. */

const UNCHANGED = "This pull request does not change the value that causes it";

const wordsIn = (value: Maybe): string[] => textOf(value)?.split(/[-_./: ]/) ?? [];

/** The origin of a value that the base and the head both give. */
export function unchanged({ lookup, outside: [outside] }: Dependencies, { name }: Base): Evidence {
  const same = `The source gives the same as on ${code(name)}.`;
  const reads = outside && `reads ${code(outside)}, which is set outside the repository and may be what changed.`;
  if (lookup === undefined)
    return reads
      ? unknownOrigin(`${same} It ${reads}`)
      : { kind: "pending", summary: `${UNCHANGED}, so ${code(name)} would plan this too.` };
  const source = mention({ address: lookup });
  const summary = reads
    ? say`${same} It depends on ${source}, and ${reads}`
    : say`${UNCHANGED}. That value comes from ${source}.`;
  return { kind: "lookup", summary };
}

/** Names the place that is edited: one that the value comes from, or its own argument. */
export function edited(
  lines: EditedLines,
  from: Dependencies,
  own: { title: string; span: Span | undefined },
  value: string,
): Evidence {
  const { title, span } = own;
  const place = lines.choose(span && lines.isEdited(span) ? [...from.edited, { title, span }] : from.edited, value);
  if (place === undefined) return edit(`This pull request changes what ${title} gives.`, span);
  return edit(`${place.title.replace(/^t/, "T")} is edited.`, place.span);
}

/** A value that is moved into a variable is meant to stay as it is, so a wrong `TF_VAR_` must not pass as the edit. */
export function ifNewlyOutside(found: Evidence, head: Dependencies, base: () => Dependencies): Evidence | undefined {
  const name = head.outside.find((one) => !base().outside.includes(one));
  if (name === undefined) return undefined;
  const more = `It now reads ${code(name)}, which is set outside the repository.`;
  return unproven({ ...found, summary: sentences(found.summary, more) });
}

/** The plan marks only its own values as sensitive, so another is printed only if it is made of their words. */
function isMadeOf(value: Maybe, shown: readonly Maybe[]): boolean {
  const known = new Set(shown.flatMap(wordsIn));
  return typeof value === "boolean" || wordsIn(value).every((word) => known.has(word));
}

/** Which side does not give the plan's value. The values are printed only where nothing about them is secret. */
export function disagreement(outcome: Outcome, site: Site, base: Base): Evidence {
  const { subject } = site;
  const [who, where, own, wanted] =
    outcome.kind === "base"
      ? [code(base.name), "the state", plainOf(outcome.base), outcome.before]
      : ["The source", "the plan", plainOf(outcome.planned), outcome.after];
  const isMarked = [subject.beforeSensitive, subject.afterSensitive].some(
    (mask) => markedDepth(mask, site.path) !== undefined || markedDepth(mask, site.beforePath) !== undefined,
  );
  const isShown =
    !isMarked &&
    !subject.isSecret(site) &&
    site.documents.length === 0 &&
    isScalar(own) &&
    isScalar(wanted) &&
    isMadeOf(own, [outcome.before, outcome.after]);
  const attribute = code(String(outcome.path[0]));
  const values: Words = (show) => {
    const [given, held] = isShown ? show.sides(own, wanted) : ["", ""];
    return given === held
      ? `${who} does not give the ${attribute} that ${where} has.`
      : `${who} gives ${code(given)} for ${attribute}, but ${where} has ${code(held)}.`;
  };
  const advice =
    outcome.kind === "base"
      ? `Check that the plan was made with the right variables and state, and that ${code(base.name)} has been applied.`
      : "Check `workspace` and `var-file`, and that the plan was made from this commit.";
  return unknownOrigin(say`${values} ${advice}`);
}
