import { sentences } from "../messages/message.ts";
import { RULE } from "../messages/rules.ts";
import { equal, isScalar, type Maybe, type Scalar } from "../plan/value.ts";
import { doubtAboutEdit } from "./evidence.ts";
import type { Judgement } from "./judgement.ts";
import { judgePartly } from "./partial.ts";
import { catalogSays, type Opinion, type Refutation, type Rule, type Strength } from "./rule.ts";
import { RULES } from "./rules.ts";
import { outOfScope } from "./scope.ts";
import { inDocument, placeOf, type Site } from "./site.ts";

type Match = (Opinion | Refutation) & { readonly rule: Rule };

/** Strongest first. */
const STRENGTHS: readonly Match["strength"][] = ["refuted", "proven", "likely", "unlikely", "matters"];
const rank = (match: Match): number => STRENGTHS.indexOf(match.strength);
const weakest = (matches: readonly Match[]): Match | undefined => matches.toSorted((a, b) => rank(b) - rank(a))[0];

function weigh(rule: Rule, site: Site, given?: Opinion | Refutation | Strength): Match {
  const opinion: Opinion | Refutation =
    typeof given === "object" ? given : { strength: given ?? rule.strength?.(site) ?? "likely" };
  const own: Match = { strength: opinion.strength, rule, reason: opinion.reason };
  if (opinion.strength === "refuted") return own;
  if (site.facts.first(["distrust"], rule.id) && opinion.strength !== "matters")
    return { strength: "unlikely", rule, reason: sentences(rule.summary, RULE.distrusted) };
  const said = catalogSays(site.facts, rule.id);
  if (said === "matters") return { strength: "refuted", rule };
  if (said === "applies" && !opinion.final && opinion.strength !== "proven") return { strength: "proven", rule };
  const isVerbatim = site.facts.has("verbatim") && rule.canonical !== undefined;
  const isExact = said === undefined && (isVerbatim || (!rule.forSecrets && site.subject.isSecret(site)));
  if (isExact) return { strength: "matters", rule };
  const foreign = said === undefined && own.strength !== "matters" ? outOfScope(rule, site) : undefined;
  return foreign === undefined ? own : { strength: "unlikely", rule, reason: sentences(rule.summary, foreign) };
}

/** Null has no other form. */
const isNonNullScalar = (value: Maybe): value is Scalar => value !== null && isScalar(value);

const COMPARING = RULES.filter(({ compare }) => compare !== undefined);

function singleMatch(rule: Rule, site: Site): Match | undefined {
  const { before, after } = site;
  const { canonical, compare } = rule;
  if (
    canonical &&
    isNonNullScalar(before) &&
    isNonNullScalar(after) &&
    equal(canonical(before, site), canonical(after, site))
  )
    return weigh(rule, site);
  const opinion = compare?.(site);
  return opinion === undefined ? undefined : weigh(rule, site, opinion);
}

/** Several equivalences of one value at once. The weakest of them decides. */
function chainedMatch(site: Site, least: Strength): Match | undefined {
  if (!isNonNullScalar(site.before) || !isNonNullScalar(site.after)) return undefined;
  let before: Scalar = site.before;
  let after: Scalar = site.after;
  const used: Match[] = [];
  for (const rule of RULES) {
    if (!rule.canonical) continue;
    const from = rule.canonical(before, site);
    const to = rule.canonical(after, site);
    if (equal(from, before) && equal(to, after)) continue;
    const match = weigh(rule, site);
    if (match.strength === "refuted" || rank(match) > STRENGTHS.indexOf(least)) continue;
    used.push(match);
    before = from;
    after = to;
    if (equal(before, after)) return weakest(used);
  }
  return undefined;
}

/** What it is worth that each enclosing string was read as a document. */
function documentMatches(site: Site): Match[] {
  if (!inDocument(site)) return [];
  return site.documents.flatMap((document, index) => {
    const at = { path: site.path.slice(0, document.depth), documents: site.documents.slice(0, index) };
    const whole = { ...site, ...at, ...placeOf(site.subject, at), before: document.before, after: document.after };
    return RULES.filter((rule) => rule.id === document.format).map((rule) => weigh(rule, whole));
  });
}

function bestMatch(site: Site): Match | undefined {
  const documents = documentMatches(site);
  if (site.kind === "format") return weakest(documents.toReversed());
  const matches: Match[] = [];
  let isSettled = false;
  for (const rule of isNonNullScalar(site.before) && isNonNullScalar(site.after) ? RULES : COMPARING) {
    const match: Match | undefined = isSettled && !rule.refutes ? undefined : singleMatch(rule, site);
    if (match) matches.push(match);
    // Only a refutation is stronger, and the catalog can make one of any match.
    if (match?.strength === "proven") isSettled = !site.facts.has("matters");
  }
  if (matches.every(({ strength }) => strength === "unlikely" || strength === "matters")) {
    const chained = chainedMatch(site, "proven") ?? chainedMatch(site, "likely") ?? chainedMatch(site, "unlikely");
    if (chained) matches.push(chained);
  }
  const [best] = matches.sort((a, b) => rank(a) - rank(b));
  return best && best.strength !== "refuted" && documents.length > 0 ? weakest([best, ...documents]) : best;
}

function judgementOf({ rule, strength, reason }: Match): Judgement {
  if (strength === "proven")
    return { verdict: "spurious", confidence: "high", rule: rule.id, reason: reason ?? rule.summary };

  const verdict = strength === "likely" ? "spurious" : "real";
  return { verdict, confidence: "low", rule: rule.id, reason: reason ?? sentences(rule.summary, rule.mattersWhen) };
}

/** The verdict on one difference whose two sides are known. */
export function weighDifference(site: Site): Judgement {
  return site.subject.isPartial ? judgePartly(site, judgeValues) : judgeValues(site);
}

/** The only place where two known values become a proven edit. */
function judgeValues(site: Site): Judgement {
  const match = bestMatch(site);
  const isRefuted = match?.strength === "refuted";
  if (match && match.strength !== "matters" && !isRefuted) return judgementOf(match);
  const doubt = doubtAboutEdit(site, isRefuted);
  if (doubt) return { verdict: "real", confidence: "low", ...doubt };
  const reason = isRefuted ? (match.reason ?? RULE.significant) : undefined;
  return { verdict: "real", confidence: "high", rule: "edit", reason };
}
