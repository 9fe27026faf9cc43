import { groupBy, unique } from "../common/collections.ts";
import type { Lookup } from "../judge/lookup.ts";
import { withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { code } from "../messages/prose.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";

function remedyFor(lookup: Lookup, owner: string, mends: readonly ResourceChange[]): Remedy {
  const isModule = lookup.parse(owner).resource.startsWith("module.");
  const span = lookup.blockOrCall(owner)?.attributes.get("depends_on");
  const advice = isModule
    ? "so that its data sources are read during the plan. If a resource in it must wait, pass that one a value from what it waits for."
    : "so that it is read during the plan. That works if what it reads already exists.";
  return {
    kind: "edit-config",
    summary: `Drop the \`depends_on\` of ${code(owner)}, ${advice} The next plan shows whether the value really changes.`,
    mends,
    doubt: "only the next plan can show whether the value really changes",
    edits: [{ range: span?.range, text: "", instead: "depends_on = []" }],
    span,
  };
}

/** Drop the `depends_on` that puts off a data source's read. */
export const dropDependsOn: FindRemedies = ({ lookup }, ailing) => {
  const held = ailing
    .flatMap(({ all }) => all)
    .flatMap(({ resource, causes }) => causes.flatMap(({ heldBy }) => (heldBy ? [{ resource, heldBy }] : [])));
  return [...groupBy(held, ({ heldBy }) => withoutKeys(heldBy))].map(([owner, group]) =>
    remedyFor(lookup, owner, unique(group.map(({ resource }) => resource))),
  );
};
