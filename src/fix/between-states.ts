import { groupBy } from "../common/collections.ts";
import type { Message } from "../messages/message.ts";
import { DOUBT } from "../messages/remedies.ts";
import { Coverage } from "../remedies/moved/coverage.ts";
import type { Edit, Remedy } from "../remedies/remedy.ts";
import type { Examined } from "./examined.ts";

/** The move of one resource out of a plan's state, in the words of the report. */
export interface StateMove {
  readonly plan: string;
  readonly addresses: readonly string[];
  readonly summary: Message;
  readonly blocks: readonly { readonly plan: string; readonly text: string }[];
  readonly isProven: boolean;
}

/** At the end of the root's `main.tf`, or else of its first file. */
function appended(plan: Examined | undefined, text: string): Edit {
  const files = [...(plan?.judged.lookup.sourceOf("")?.files.values() ?? [])]
    .map(({ file }) => file)
    .filter(({ path, inRepository }) => inRepository && /\.(tf|tofu)$/.test(path) && !/override\.\w+$/.test(path));
  const file = files.find(({ path }) => /(^|\/)main\.\w+$/.test(path)) ?? files[0];
  if (file === undefined) return { range: undefined, text };
  const gap = file.text === "" ? "" : file.text.endsWith("\n") ? "\n" : "\n\n";
  return { range: { file, start: file.text.length, end: file.text.length }, text: gap + text, form: "inline" };
}

/** An `import` block names one object, which every environment of its root would then adopt. */
function doubtAbout({ isProven }: StateMove, importers: readonly Examined[]): Message | undefined {
  if (!isProven) return DOUBT.notSame;
  for (const { name, judged } of importers) {
    const other = new Coverage(judged).anyOther();
    if (other) return DOUBT.importedTwice({ other, plan: name });
  }
  return undefined;
}

function remedyFor(plans: readonly Examined[], own: Examined, move: StateMove): Remedy {
  const { source, changes } = own.judged.lookup;
  const addresses = new Set(move.addresses);
  const parts = [...groupBy(move.blocks, ({ plan }) => plans.find(({ name }) => name === plan))];
  const importers = parts.flatMap(([plan]) => (plan && plan !== own ? plan : []));
  const isApart = ({ judged: { lookup } }: Examined): boolean =>
    lookup.source.repositoryRoot === source.repositoryRoot && lookup.source.folder !== source.folder;
  return {
    kind: "moved",
    fixes: changes.filter(({ action, address }) => action === "delete" && addresses.has(own.show.address(address))),
    summary: move.summary,
    edits: parts.map(([plan, blocks]) => appended(plan, blocks.map(({ text }) => text).join("\n"))),
    isPartial: !importers.every(isApart),
    doubt: doubtAbout(move, importers),
  };
}

/** One remedy holds the edits of both roots, so that both are written or neither is. */
export function remediesBetween(plans: readonly Examined[], own: Examined, moves: readonly StateMove[]): Remedy[] {
  return moves.filter(({ plan }) => plan === own.name).map((one) => remedyFor(plans, own, one));
}
