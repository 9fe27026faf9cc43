import { sentences, type Message } from "../messages/message.ts";
import { RULE, SUMMARY } from "../messages/rules.ts";
import { hidesAttributes, holdsUnshown, type Unshown } from "../plan/unshown.ts";
import { children } from "../plan/value.ts";
import type { Judgement } from "./judgement.ts";
import { inDocument, wasUnset, type Site } from "./site.ts";

type Judge = (site: Site) => Judgement;

const UNSHOWN: Judgement = {
  verdict: "real",
  confidence: "low",
  rule: "not-shown",
  reason: RULE.hiddenValues,
};
const TRIMMED: Judgement = {
  verdict: "spurious",
  confidence: "low",
  rule: "line-endings",
  reason: sentences(SUMMARY["line-endings"], RULE.hiddenWhitespace),
};

function doubtAbout(site: Site, { verdict }: Judgement, judge: Judge): Message | undefined {
  if (verdict === "real") return site.forces && !inDocument(site) && wasUnset(site) ? RULE.hiddenSettings : undefined;
  const { before, after } = site;
  if (!inDocument(site) && typeof (before ?? after ?? "") === "string" && (before === null || after === null)) {
    const other = judge({ ...site, before: before === null ? "" : before, after: after === null ? "" : after });
    if (other.verdict === "real" || other.confidence === "low") return RULE.hiddenEmpty;
  }
  // Two blocks that swap their names look just like two blocks that swap places.
  return site.kind === "order" && children(site.after).some(hidesAttributes) ? RULE.hiddenAttributes : undefined;
}

/** The verdict on a difference from text, which hides some of what `judge` would go by. */
export function judgePartly(site: Site, judge: Judge): Judgement {
  const holds = (kind: Unshown): boolean => holdsUnshown(site.before, kind) || holdsUnshown(site.after, kind);
  if (holds("value")) return UNSHOWN;
  if (site.kind === "value" && holds("space")) return TRIMMED;
  const judgement = judge(site);
  const doubt = judgement.confidence === "high" ? doubtAbout(site, judgement, judge) : undefined;
  return doubt ? { ...judgement, confidence: "low", reason: sentences(judgement.reason, doubt) } : judgement;
}
