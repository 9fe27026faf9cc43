import type { Base } from "../base/base.ts";
import type { Display } from "../messages/message.ts";
import { ORIGIN } from "../messages/origin.ts";
import { markedDepth } from "../plan/plan.ts";
import { isScalar, textOf, type Maybe } from "../plan/value.ts";
import type { Site } from "../rules/site.ts";
import type { Outcome } from "./compare.ts";
import { unknownOrigin, type Evidence } from "./evidence.ts";
import { plainOf } from "./gives.ts";

const wordsIn = (value: Maybe): string[] => textOf(value)?.match(/[\p{L}\p{N}]+/gu) ?? [];

/** The plan marks only its own values as sensitive, so the base's is printed only if it is made of their words. */
function mayShow(own: Maybe, { before, after }: Outcome, site: Site): boolean {
  const { subject, path, beforePath, documents } = site;
  const isMarked = [subject.beforeSensitive, subject.afterSensitive].some(
    (mask) => markedDepth(mask, path) !== undefined || markedDepth(mask, beforePath) !== undefined,
  );
  if (isMarked || subject.isSecret(site) || documents.length > 0 || !isScalar(own) || !isScalar(before)) return false;
  const known = new Set([before, after].flatMap(wordsIn));
  return typeof own === "boolean" || wordsIn(own).every((word) => known.has(word));
}

/** Says which side does not give the plan's value. */
export function disagreement(outcome: Outcome, site: Site, { name }: Base): Evidence {
  if (outcome.kind !== "base") return unknownOrigin(ORIGIN.planDiffers);
  const own = plainOf(outcome.base);
  const side = (index: 0 | 1) => (display: Display) => display.sides(own, outcome.before)[index];
  const detail = ORIGIN.baseGives({ name, attribute: String(outcome.path[0]), given: side(0), stored: side(1) });
  return { ...unknownOrigin(ORIGIN.stateDiffers({ name })), ...(mayShow(own, outcome, site) && { detail }) };
}
