import { groupBy, unique } from "../common/collections.ts";
import { withoutKeys } from "../plan/address.ts";
import { code, codeList } from "../messages/prose.ts";
import { KEEP_ACROSS_STATES } from "../report/queries.ts";
import type { ChangeReport, IdentityReport, PlanReport, RemedyReport } from "../report/schema.ts";

export interface End {
  readonly plan: PlanReport;
  readonly change: ChangeReport;
  readonly identity: IdentityReport;
}

export interface Link {
  readonly from: End;
  readonly to: End;
  /** Neither end could be linked with any other. */
  readonly isAlone: boolean;
}

/** How the instances of one resource go from their state to others. */
export interface HandOver {
  readonly links: readonly Link[];
  /** Prose. */
  readonly summary: string;
  /** The text to add to the root of each plan. Empty unless all of it can be given. */
  readonly blocks: readonly { readonly plan: string; readonly text: string }[];
  /** A name, and not only their settings, says that the ends of each link are one object. */
  readonly isProven: boolean;
}

const blockOf = (plan: PlanReport, { address }: ChangeReport): string => `${plan.name}\n${withoutKeys(address)}`;

/** Why no blocks can be given. `instances` is how many the plan destroys of the resource. */
function obstacle(links: readonly Link[], instances: number): string | undefined {
  const created = links.filter(({ to }) => !to.change.imported);
  if (links.some(({ isAlone }) => !isAlone)) return "More than one object could be meant, so no blocks are given.";
  if (links.some(({ from, to }) => !from.identity.blocks || !to.identity.blocks))
    return "No blocks are given, since a saved report may come from a fork or from an earlier release.";
  if (instances > links.length || links.some(({ from }) => from.identity.blocks?.removed === undefined))
    return "A `removed` block needs Terraform 1.7, and takes every instance of a resource that is no longer declared. Where that does not fit, run `state rm` in its place.";
  if (created.some(({ to }) => to.identity.blocks?.to === undefined))
    return "An `import` block needs Terraform 1.5, and an address with no secret in it. Where that does not fit, run `import` in its place.";
  if (created.some(({ from, to }) => from.identity.blocks?.id === undefined || from.change.type !== to.change.type))
    return "The id that its import takes is not known, so no blocks are given. Look it up in the provider's docs.";
  return undefined;
}

function handOver(links: readonly Link[], instances: number): HandOver[] {
  const from = links[0]?.from;
  if (from === undefined) return [];
  const created = links.filter(({ to }) => !to.change.imported);
  const [old, fresh] = [code(from.plan.name), codeList(unique(created.map(({ to }) => to.plan.name)))];
  const lead =
    created.length > 0
      ? `${KEEP_ACROSS_STATES} add a \`removed\` block to the root of ${old}, and an \`import\` block to that of ${fresh}.`
      : `${KEEP_ACROSS_STATES} add a \`removed\` block to the root of ${old}.`;
  const why = obstacle(links, instances);
  const imports = created.map((link) => ({
    plan: link.to.plan.name,
    text: `import {\n  to = ${link.to.identity.blocks?.to ?? ""}\n  id = ${link.from.identity.blocks?.id ?? ""}\n}\n`,
  }));
  const blocks = why ? [] : [{ plan: from.plan.name, text: from.identity.blocks?.removed ?? "" }, ...imports];
  const isProven = links.every(({ to }) => to.identity.named);
  const caveat = isProven ? [] : ["Do so only if it is meant to be the same object."];
  return [{ links, blocks, isProven, summary: [lead, ...(why ? [why] : []), ...caveat].join(" ") }];
}

export function handOvers(plans: readonly PlanReport[], links: readonly Link[]): HandOver[] {
  const deleted = plans.flatMap((plan) =>
    plan.changes.flatMap((change) => (change.action === "delete" ? blockOf(plan, change) : [])),
  );
  const instances = groupBy(deleted, (block) => block);
  return [...groupBy(links, ({ from }) => blockOf(from.plan, from.change))].flatMap(([block, own]) =>
    handOver(own, instances.get(block)?.length ?? 0),
  );
}

/** `fix` is left out, since the command that it stands for names one plan. */
export function remedyOf({ summary, blocks }: HandOver): RemedyReport {
  if (blocks.length === 0) return { kind: "moved", summary };
  const snippet = [...groupBy(blocks, ({ plan }) => plan)]
    .map(([plan, own]) => `# In the root of ${JSON.stringify(plan)}:\n${own.map(({ text }) => text).join("\n")}`)
    .join("\n");
  return { kind: "moved", summary: `${summary} \`plansift fix\` can write them when it is given both plans.`, snippet };
}
