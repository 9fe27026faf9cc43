import { matchesStars } from "../catalog/pattern.ts";
import {
  child,
  children,
  eachLeaf,
  entries,
  equal,
  isZero,
  keyOf,
  textOf,
  UNKNOWN,
  valueAt,
  type Maybe,
} from "../plan/value.ts";
import { inDocument, placeNamed, type Site } from "./site.ts";

/** The argument in which the planned values of this one belong, if the catalog knows a better one. */
export function rightArgument({ subject, path }: Site): string | undefined {
  const name = String(path[0]);
  const fact = placeNamed(subject, name).facts.get("belongs-in");
  const [pattern, right] = [textOf(child(fact, 0)), textOf(child(fact, 1))];
  if (pattern === undefined) return undefined;
  const isMisplaced = (value: Maybe): boolean => typeof value === "string" && matchesStars(pattern, value);
  return children(child(subject.after, name)).some(isMisplaced) ? right : undefined;
}

/** Whether the state has the very same values already, in the argument where they belong. */
export function isStoredInRightArgument(site: Site): boolean {
  const right = rightArgument(site);
  if (right === undefined) return false;
  const { before, after } = site.subject;
  const members = (list: Maybe): string => children(list).map(keyOf).sort().join();
  const [stored, planned] = [members(child(before, right)), child(after, right)];
  const isKept = planned === UNKNOWN || isZero(planned) || members(planned) === stored;
  return isKept && members(child(after, String(site.path[0]))) === stored;
}

/** Whether top-level arguments only move into a new block, by successors such as `cpu.cores`. */
export function movesIntoBlock(site: Site): boolean {
  const { subject, path, kind } = site;
  if (inDocument(site) || !subject.catalog.knows(subject.type, "successor")) return false;
  const successorOf = (name: string): string | undefined => placeNamed(subject, name).facts.text("successor");
  if (path.length === 1) {
    const [block = "", member] = successorOf(String(path[0]))?.split(".") ?? [];
    return member !== undefined && isZero(site.after) && equal(site.before, valueAt(subject.after, [block, 0, member]));
  }
  if (kind !== "added" || path.length !== 2 || children(site.parent.before).length > 0) return false;
  const members = entries(site.after).filter(([, value]) => !isZero(value));
  const origins = members.map(([member, value]) => {
    const attribute = `${site.attribute}.${member}`;
    const old = entries(subject.before).find(([name, one]) => !isZero(one) && successorOf(String(name)) === attribute);
    if (old) return equal(old[1], value) ? "moved" : "edited";
    return equal(placeNamed(subject, attribute).facts.get("default"), value) ? "default" : "edited";
  });
  return origins.includes("moved") && !origins.includes("edited");
}

/** Whether the state holds the planned text elsewhere, such as in a part of the object's id. */
export function isInState({ after, subject }: Site): boolean {
  if (typeof after !== "string" || after.length < 4) return false;
  const found: string[] = [];
  eachLeaf(subject.before, (leaf) => {
    if (typeof leaf === "string" && (leaf === after || leaf.split(/[/:|,]/).includes(after))) found.push(leaf);
  });
  return found.length > 0;
}
