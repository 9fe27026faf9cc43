import { groupBy, unique } from "../common/collections.ts";
import type { Lookup } from "../judge/lookup.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { DOUBT, EDIT } from "../messages/remedies.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";

function remedyFor(lookup: Lookup, owner: string, fixes: readonly ResourceChange[]): Remedy {
  const isModule = lookup.parse(owner).resource.startsWith("module.");
  const span = lookup.blockOrCall(owner)?.attributes.get("depends_on");
  return {
    kind: "edit-config",
    summary: (isModule ? EDIT.moduleDependsOn : EDIT.dependsOn)({ block: owner }),
    fixes,
    doubt: DOUBT.needsPlan,
    edits: [{ range: span?.range, text: "", instead: "depends_on = []" }],
    span,
  };
}

/** Drop the `depends_on` that makes a data source be read during apply. */
export const dropDependsOn: FindRemedies = ({ lookup }, candidates) => {
  const held = candidates
    .flatMap(({ all }) => all)
    .flatMap(({ resource, causes }) => causes.flatMap(({ heldBy }) => (heldBy ? [{ resource, heldBy }] : [])));
  return [...groupBy(held, ({ heldBy }) => withoutKeys(heldBy))].map(([owner, group]) =>
    remedyFor(lookup, owner, unique(group.map(({ resource }) => resource))),
  );
};
