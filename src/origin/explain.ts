import type { Base } from "../base/base.ts";
import type { Span } from "../hcl/hcl.ts";
import { mention, say, type Words } from "../judge/words.ts";
import { markedDepth } from "../plan/plan.ts";
import { isScalar } from "../plan/value.ts";
import { code } from "../prose.ts";
import type { Site } from "../rules/site.ts";
import type { Outcome } from "./compare.ts";
import type { Dependencies } from "./dependencies.ts";
import type { EditedLines } from "./edited-lines.ts";
import { edit, unknownOrigin, type Evidence } from "./evidence.ts";
import { plainOf } from "./gives.ts";

/** The sentences that say what a comparison found. */

const UNCHANGED = "This pull request does not change the value that causes it";

/** The origin of a value that the base and the head both give. */
export function unchanged({ lookup, outside }: Dependencies, { name }: Base): Evidence {
  if (lookup !== undefined)
    return { kind: "lookup", summary: say`${UNCHANGED}. That value comes from ${mention({ address: lookup })}.` };
  if (outside === undefined) return { kind: "pending", summary: `${UNCHANGED}, so ${code(name)} would plan this too.` };
  return unknownOrigin(
    `The source gives the same as on ${code(name)}. It reads ${code(outside)}, which is set outside the repository and may be what changed.`,
  );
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
    !isMarked && !subject.isSecret(site) && site.documents.length === 0 && isScalar(own) && isScalar(wanted);
  const attribute = code(String(outcome.path[0]));
  const values: Words = (show) => {
    const [given, held] = show.sides(own, wanted);
    return isShown
      ? `${who} gives ${code(given)} for ${attribute}, but ${where} has ${code(held)}.`
      : `${who} does not give the ${attribute} that ${where} has.`;
  };
  const advice =
    outcome.kind === "base"
      ? `Check that the plan was made with the right variables and state, and that ${code(base.name)} has been applied.`
      : "Check `workspace` and `var-file`, and that the plan was made from this commit.";
  return unknownOrigin(say`${values} ${advice}`);
}
