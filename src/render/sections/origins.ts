import { groupBy } from "../../common/collections.ts";
import type { ChangeReport, OriginReport } from "../../report/schema.ts";
import { join, line, points, prose, strong, type Line, type Plain } from "../blocks.ts";
import { at } from "../place.ts";
import { differenceLine } from "../words.ts";
import type { Item, PlanView } from "./view.ts";

export const TITLES = {
  edit: "This pull request",
  unknown: "Of unknown origin",
  carried: "Not from this pull request",
};

/** In the order in which they are told. */
export const CARRIED: ReadonlyMap<OriginReport["kind"], string> = new Map([
  ["module-upgrade", "Module upgrades"],
  ["provider-upgrade", "Provider upgrades"],
  ["drift", "Undoing changes made outside Terraform"],
  ["lookup", "Lookups"],
  ["pending", "Pending on the base"],
] as const);

const WHY_WEAKENED = {
  "module-upgrade": "it comes with a module's upgrade",
  "provider-upgrade": "it comes with a provider's upgrade",
  drift: "it undoes a change that the refresh found",
  lookup: "it comes from a data source or a remote state",
  pending: "it was already pending on the base",
};

/** What the refresh found, beside the change that undoes it. */
function foundOutside({ view, change }: Item): Line {
  const differences = view.drift.get(change.address)?.differences.filter(({ verdict }) => verdict === "real") ?? [];
  const told = differences.map((one) =>
    one.lines ? differenceLine({ ...one, before: undefined, after: undefined }) : differenceLine(one),
  );
  return told.length > 0 ? line`Changed outside: ${join(told, "; ")}` : [];
}

/** What to say beside a change, under a heading that gives the kind of its origin. */
export function originNote(item: Item): Line {
  const { origin } = item.change;
  if (origin === undefined || origin.kind === "pending") return [];
  if (origin.kind === "edit") return origin.location ? line`(edited${at(item.view.place, origin.location)})` : [];
  const outside = origin.kind === "drift" ? foundOutside(item) : [];
  return outside.length > 0 ? outside : prose(origin.summary);
}

/** Prose. Without a base there is nothing to say of one safeguard: a note speaks for the whole plan. */
export function whoWeakened({ view }: Item, origin: OriginReport["kind"] | undefined): string {
  if (origin === "edit") return "This pull request asks for it.";
  if (origin !== undefined && origin !== "unknown")
    return `This pull request does not ask for it: ${WHY_WEAKENED[origin]}.`;
  return view.plan.base === undefined ? "" : "plansift could not confirm that this pull request asks for it.";
}

/** For the losses of one finding. */
export function whoAsked(lost: readonly ChangeReport[], view: PlanView): Plain[] {
  const known = lost.filter(({ origin }) => origin);
  const groups = [...groupBy(known, ({ origin }) => JSON.stringify(origin)).values()].slice(0, 5);
  const lines = groups.flatMap(([change]) => {
    if (change?.origin === undefined) return [];
    const { kind, summary, location } = change.origin;
    const lead = kind === "edit" ? `${TITLES.edit}:` : kind === "unknown" ? "Origin unknown:" : `${TITLES.carried}:`;
    const where = location ? line`(${view.place(location)})` : "";
    return [join([strong(lead), prose(summary), where, kind === "drift" ? foundOutside({ view, change }) : ""])];
  });
  return points(lines);
}
