import { cached, groupBy, unique, uniqueBy } from "../../common/collections.ts";
import { code, fold, join, line, mark, strong, type Line, type Plain } from "../blocks.ts";
import { actionLine, counted, isGrave, nameOf } from "../words.ts";
import { originNote } from "./origins.ts";
import { entryOf, type Statement } from "./statements.ts";
import { itemName, type Item } from "./view.ts";

/** What is said of this many changes is said once. */
const FEWEST_SHARING = 3;

export interface Told extends Item {
  /** In place of its action. */
  readonly lead?: Line;
  readonly statements: readonly Statement[];
}

const leadOf = ({ lead, change }: Told): Line => lead ?? actionLine(change);
const textOf = (spans: Line): string => spans.map(({ text }) => text).join("\0");
const accessMark = (members: readonly Told[]): Line =>
  members.every(({ change }) => change.access) ? mark("access") : [];

/** Lower is read first: doubts, then what destroys, then access. */
function rankOf({ change }: Told): number {
  return [change.confidence === "low", isGrave(change), change.access === true, true].indexOf(true);
}

function crowdEntry(members: readonly Told[], statements: readonly Statement[]): Plain[] {
  const plans = unique(members.map(({ view }) => view.label));
  const where = plans.length > 1 ? `in ${counted(plans.length, "plan")}` : plans[0] && line`in ${code(plans[0])}`;
  const who = strong(counted(members.length, "resource"));
  const lead = join([accessMark(members), members[0] ? leadOf(members[0]) : "", who, where ?? ""]);
  const items = members.map((member) => (plans.length > 1 ? itemName(member) : code(nameOf(member.change))));
  const notes = uniqueBy(members.map(originNote), textOf);
  return [
    ...entryOf(lead, statements, notes.length === 1 ? notes[0] : []),
    ...fold("Their addresses", [{ kind: "names", items }]),
  ];
}

/** One entry for each change, less what many share, and then one for each such crowd. The unusual comes first. */
export function entriesOf(all: readonly Told[]): Plain[][] {
  const said = new Map<string, { statement: Statement; members: number[] }>();
  const keyed = all.map((item, index) =>
    item.statements.map((statement) => {
      const key = [
        textOf(leadOf(item)),
        textOf(statement.line),
        ...(statement.diff ?? []),
        ...(statement.folded ?? []).map(textOf),
      ].join("\n");
      const { members } = cached(said, key, () => ({ statement, members: [] }));
      if (members.at(-1) !== index) members.push(index);
      return members;
    }),
  );
  const own = all.flatMap((item, index) => {
    const statements = item.statements.filter((_, at) => (keyed[index]?.[at]?.length ?? 0) < FEWEST_SHARING);
    return statements.length > 0 || item.statements.length === 0 ? [{ ...item, statements }] : [];
  });
  const shared = [...said.values()].filter(({ members }) => members.length >= FEWEST_SHARING);
  const crowds = [...groupBy(shared, ({ members }) => members.join()).values()].map((group) => {
    const members = (group[0]?.members ?? []).flatMap((index) => all[index] ?? []);
    const rank = members.reduce((most, member) => Math.max(most, rankOf(member)), 0);
    return {
      rank,
      size: members.length,
      blocks: crowdEntry(
        members,
        group.map(({ statement }) => statement),
      ),
    };
  });
  const singles = own.map((item) => {
    const lead = join([accessMark([item]), leadOf(item), itemName(item)]);
    return { rank: rankOf(item), size: 1, blocks: entryOf(lead, item.statements, originNote(item)) };
  });
  return [...singles, ...crowds].sort((a, b) => a.rank - b.rank || a.size - b.size).map(({ blocks }) => blocks);
}
