import { cached } from "../common/collections.ts";
import { JUDGE } from "../messages/judge.ts";
import { formatPath, startsWith } from "../plan/path.ts";
import type { Mask, ResourceChange, Sides } from "../plan/plan.ts";
import { eachLeaf, hasUnknown, isEmpty, isZero, type Path } from "../plan/value.ts";
import { isElement, placeOf, type Site } from "../rules/site.ts";
import {
  allOf,
  doubted,
  isProvenReal,
  probablyReal,
  probablySpurious,
  surelySpurious,
  type Cause,
  type Finding,
} from "./finding.ts";
import { lacksPaths, pathsOn } from "./replace-paths.ts";

/** A verdict, and the difference that it rests on if there is one. */
export type Verdict = Cause & { readonly site?: Site };

/** `false` → null and the like. A replacement is planned as if creating, which turns up dozens of them. */
export function isNoise({ site, verdict }: Finding): boolean {
  return verdict === "spurious" && site.kind === "value" && isZero(site.before) && isEmpty(site.after);
}

/** The attribute of the innermost block that holds a difference. A provider forces on whole attributes. */
export function attributeOf({ path, documents }: Site): Path {
  const outside = path.slice(0, documents[0]?.depth);
  const inBlock = outside.findLastIndex(
    (step, index) => typeof step === "string" && typeof outside[index - 1] === "number",
  );
  return outside.slice(0, Math.max(inBlock, 0) + 1);
}

/** The verdict on findings that all count. */
export function verdictOfAll(findings: readonly Finding[]): Verdict | undefined {
  const [counted, doubts] = [findings.filter((one) => !one.doubtOnly), findings.filter((one) => one.doubtOnly)];
  const merged = allOf([...counted.filter((one) => !isNoise(one)), ...counted.filter(isNoise)]);
  if (merged?.verdict !== "spurious" || doubts.length === 0) return merged ?? doubts[0];
  return doubted(merged, JUDGE.otherUnknowns);
}

/** The verdict on findings of which at least one forces the replacement. */
export function verdictOfAny(findings: readonly Finding[], replacePath: Path): Verdict | undefined {
  const candidates = findings.filter(({ site }) => replacePath.length > 0 || !site.facts.has("in-place"));
  const merged = verdictOfAll(candidates);
  if (merged === undefined) return undefined;
  if (merged.verdict === "spurious") {
    const isExact = candidates.some(({ site }) => attributeOf(site).length <= replacePath.length);
    return isExact || !candidates.every(isNoise) ? merged : doubted(merged, JUDGE.causeNotNamed);
  }
  const real = candidates.filter(isProvenReal);
  const rivals = candidates.filter((one) => !isProvenReal(one) && !one.doubtOnly && !isNoise(one));
  const forcesItself = ({ site }: Finding): boolean =>
    (isElement(site) && replacePath.length > 0 && attributeOf(site).length <= replacePath.length + 1) ||
    placeOf(site.subject, { path: attributeOf(site), documents: [] }).facts.has("forces");
  const decisive = real.find(forcesItself);
  if (decisive) return { ...merged, ...allOf([decisive, ...real]) };
  // A rival is no other possible cause if the same attribute really changes, or it is the order of a list that does.
  const attributes = new Set(real.map(({ site }) => formatPath(attributeOf(site))));
  const isOtherCause = ({ site }: Finding): boolean =>
    !attributes.has(formatPath(attributeOf(site))) &&
    !(site.kind === "order" && real.some((one) => startsWith(one.site.path, site.path)));
  if (real.length === 0 || !rivals.some(isOtherCause)) return merged;
  return doubted(merged, JUDGE.otherCause);
}

function withoutVisibleCause(name: string): Verdict {
  if (/_wo(_version)?$/.test(name)) return probablyReal("write-only", JUDGE.writeOnly);
  return probablySpurious("no-visible-cause", JUDGE.noVisibleCause);
}

/** The verdict on what forces a replacement, or undefined if no difference does. */
export function verdictOfForcing(resource: ResourceChange, findings: readonly Finding[]): Verdict | undefined {
  if (lacksPaths(resource)) {
    const unforced = verdictOfAll(findings);
    const hidden = unforced?.verdict === "real" ? doubted(unforced, JUDGE.doesNotForce) : undefined;
    return verdictOfAny(findings, []) ?? hidden ?? withoutVisibleCause("");
  }
  // The legacy SDK lists `id` with every replacement.
  const paths = resource.replacePaths.filter((path, _, all) => all.length === 1 || formatPath(path) !== "id");
  const byPath = new Map<Path, Finding[]>();
  for (const finding of findings)
    for (const path of pathsOn(resource, finding.site)) cached(byPath, path, (): Finding[] => []).push(finding);
  const verdicts = paths.map(
    (path) => verdictOfAny(byPath.get(path) ?? [], path) ?? withoutVisibleCause(String(path.at(-1))),
  );
  return allOf(verdicts);
}

function marksOf(mask: Mask): string {
  const marked: string[] = [];
  eachLeaf(mask, (leaf, path) => {
    if (leaf === true) marked.push(`.${formatPath(path)}`);
  });
  return marked.sort().join();
}

/** The verdict on an update of a resource or an output. */
export function verdictOfUpdate(sides: Sides, findings: readonly Finding[]): Verdict {
  const merged = verdictOfAll(findings);
  if (merged) return merged;
  const sensitivityChanges = marksOf(sides.beforeSensitive) !== marksOf(sides.afterSensitive);
  if (sensitivityChanges && hasUnknown(sides.after)) return probablyReal("unknown-value", JUDGE.newSecret);
  if (sensitivityChanges) return surelySpurious("sensitivity-only", JUDGE.onlySensitivity);
  return probablySpurious("no-visible-cause", hasUnknown(sides.after) ? JUDGE.onlyComputed : JUDGE.noVisibleChange);
}
