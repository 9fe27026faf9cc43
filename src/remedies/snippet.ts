import { groupBy } from "../common/collections.ts";
import { aligned, comment, hclBlock } from "../hcl/print.ts";
import type { Display } from "../messages/message.ts";
import type { Edit, Remedy } from "./remedy.ts";

function textsOf(edits: readonly Edit[], depth: number): string[] {
  const byNest = groupBy(edits, ({ within = [] }) => JSON.stringify(within[depth] ?? null));
  const own = (byNest.get("null") ?? []).map(({ text, instead }) => instead ?? text);
  const nested = [...byNest.values()].flatMap((group) => {
    const nest = group[0]?.within?.[depth];
    if (nest === undefined) return [];
    const body = [...textsOf(group, depth + 1), ...(nest.hasMore ? [comment("The rest stays as it is.")] : [])];
    return [...(nest.label === undefined ? [] : [comment(`The block with ${nest.label}:`)]), hclBlock(nest.name, body)];
  });
  return [...own, ...nested];
}

/** What a reader pastes. Empty if the summary is all that there is. */
export function snippetOf({ edits = [], obstacle }: Remedy, show: Display): string {
  const lines = [
    ...groupBy(
      edits.filter(({ isInSummary }) => !isInSummary),
      ({ heading }) => heading,
    ),
  ].flatMap(([heading, group]) => [
    ...(heading ? [comment(typeof heading === "string" ? heading : heading(show))] : []),
    ...aligned(textsOf(group, 0)),
  ]);
  const warning = obstacle && lines.length > 0 ? [comment("Not safe as it stands. Check it before you use it.")] : [];
  return [...warning, ...lines].join("\n");
}
