import type { FactKind } from "../catalog/fact.ts";
import type { JudgedChange } from "../judge/judge.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, eachLeaf, entries, isZero } from "../plan/value.ts";
import { placeNamed, placesAbove, placeWithin, type Site } from "../rules/site.ts";

const PROTECTIVE: readonly FactKind[] = [
  "safeguard",
  "retention",
  "expires",
  "enables",
  "selects",
  "guards",
  "public",
  "firewall-rule",
  "access-policy",
];

/** A safeguard that does not hold is news each time, whichever way it moves. */
export function isSafeguard(site: Site): boolean {
  const places = [
    site,
    ...placesAbove(site),
    ...["", String(site.path[0])].map((one) => placeNamed(site.subject, one)),
  ];
  for (const side of [site.before, site.after])
    eachLeaf(side, (_, path) => {
      places.push(placeWithin(site, path));
    });
  return places.some(({ facts }) => PROTECTIVE.some((kind) => facts.has(kind)));
}

/** The service holds a real edit back until its next window, so that edit comes back too. */
export function waitsForWindow({ action, before, after }: ResourceChange): boolean {
  if (action !== "update" || child(after, "apply_immediately") === true) return false;
  return [...entries(before), ...entries(after)].some(
    ([name, value]) =>
      name === "apply_immediately" || (/maintenance_(window|policy)/.test(String(name)) && !isZero(value)),
  );
}

/** Whether a history may say anything of this change. */
export function canRecur({ resource, weakenings }: JudgedChange): boolean {
  const { action, deposed } = resource;
  const isEdited = (action === "update" || action === "replace") && deposed === undefined;
  return isEdited && weakenings.length === 0 && !waitsForWindow(resource);
}
