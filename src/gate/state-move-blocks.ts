import { groupBy, unique } from "../common/collections.ts";
import { withoutKeys } from "../plan/address.ts";
import { format, idsOf, sentences, type Message } from "../messages/message.ts";
import { GATE } from "../messages/gate.ts";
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
export interface StateMove {
  readonly links: readonly Link[];
  readonly summary: Message;
  /** The text to add to the root of each plan. Empty unless all of it can be given. */
  readonly blocks: readonly { readonly plan: string; readonly text: string }[];
  /** A name, and not only their settings, says that the ends of each link are one object. */
  readonly isProven: boolean;
}

const blockOf = (plan: PlanReport, { address }: ChangeReport): string => `${plan.name}\n${withoutKeys(address)}`;

/** Why no blocks can be given. `instances` is how many the plan destroys of the resource. */
function obstacle(links: readonly Link[], instances: number): Message | undefined {
  const created = links.filter(({ to }) => !to.change.imported);
  if (links.some(({ isAlone }) => !isAlone)) return GATE.ambiguousMove;
  if (links.some(({ from, to }) => !from.identity.blocks || !to.identity.blocks)) return GATE.savedMove;
  if (instances > links.length || links.some(({ from }) => from.identity.blocks?.removed === undefined))
    return GATE.cannotRemove;
  if (created.some(({ to }) => to.identity.blocks?.to === undefined)) return GATE.cannotImport;
  if (created.some(({ from, to }) => from.identity.blocks?.id === undefined || from.change.type !== to.change.type))
    return GATE.noImportId;
  return undefined;
}

function stateMove(links: readonly Link[], instances: number): StateMove[] {
  const from = links[0]?.from;
  if (from === undefined) return [];
  const created = links.filter(({ to }) => !to.change.imported);
  const names = { from: from.plan.name, to: unique(created.map(({ to }) => to.plan.name)) };
  const lead = (created.length > 0 ? GATE.addRemovedAndImport : GATE.addRemoved)(names);
  const why = obstacle(links, instances);
  const imports = created.map((link) => ({
    plan: link.to.plan.name,
    text: `import {\n  to = ${link.to.identity.blocks?.to ?? ""}\n  id = ${link.from.identity.blocks?.id ?? ""}\n}\n`,
  }));
  const blocks = why ? [] : [{ plan: from.plan.name, text: from.identity.blocks?.removed ?? "" }, ...imports];
  const isProven = links.every(({ to }) => to.identity.named);
  return [{ links, blocks, isProven, summary: sentences(lead, why, !isProven && GATE.onlyIfSame) }];
}

export function groupMoves(plans: readonly PlanReport[], links: readonly Link[]): StateMove[] {
  const deleted = plans.flatMap((plan) =>
    plan.changes.flatMap((change) => (change.action === "delete" ? blockOf(plan, change) : [])),
  );
  const instances = groupBy(deleted, (block) => block);
  return [...groupBy(links, ({ from }) => blockOf(from.plan, from.change))].flatMap(([block, own]) =>
    stateMove(own, instances.get(block)?.length ?? 0),
  );
}

/** `fix` is left out, since the command that it stands for names one plan. */
export function remedyOf({ summary, blocks }: StateMove): RemedyReport {
  const whole = sentences(summary, blocks.length > 0 && GATE.fixWritesBlocks);
  const snippet = [...groupBy(blocks, ({ plan }) => plan)]
    .map(([plan, own]) => `# In the root of ${JSON.stringify(plan)}:\n${own.map(({ text }) => text).join("\n")}`)
    .join("\n");
  return { kind: "moved", summary: format(whole), ids: idsOf(whole), ...(snippet && { snippet }) };
}
