import { groupBy, unique } from "../../common/collections.ts";
import { sentences, type Message } from "../../messages/message.ts";
import { DOUBT, REMEDY } from "../../messages/remedies.ts";
import { withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import type { FindRemedies, Remedy } from "../remedy.ts";
import { storedAddress, type StoredInstance } from "./command.ts";
import { editsFor, type StateEdit } from "./values.ts";

interface Repair {
  readonly resource: ResourceChange;
  readonly edits: readonly StateEdit[];
}

const instanceOf = ({ resource, edits }: Repair): StoredInstance => ({ address: storedAddress(resource), edits });

const isProven = ({ edits }: Repair): boolean => edits.every((edit) => edit.isProven);

function task(repairs: readonly Repair[]): Message {
  return (repairs.every(isProven) ? REMEDY.repair : REMEDY.repairIfTrue)({
    names: (show) => unique(repairs.flatMap(({ edits }) => edits.map(({ site }) => show.site(site)))),
    address: repairs[0]?.resource.address ?? "",
    count: repairs.length,
  });
}

/** Writes planned values into the state, where that is what is wrong and a refresh leaves them alone. */
export const repairState: FindRemedies = ({ lookup, changes, moves }) => {
  const repairs = changes
    .filter(({ resource }) => !moves.byOrigin.has(resource))
    .map(({ resource, outcome }) => ({ resource, edits: editsFor(resource, outcome) }))
    .filter(({ edits }) => edits.length > 0);
  const remedyFor = (group: readonly Repair[], how: Message): Remedy => ({
    kind: "repair-state",
    fixes: group.map(({ resource }) => resource),
    doubt: group.every(isProven) ? undefined : DOUBT.unproven,
    summary: sentences(task(group), how),
  });
  const importFirst = REMEDY.importFirst({ command: `${lookup.source.tool} import` });
  // What is in doubt gets a command for each block, so that nobody accepts it along with what is proven.
  const trust = (one: Repair): string => (isProven(one) ? "" : withoutKeys(one.resource.address));
  return [...groupBy(repairs, trust).values()]
    .flatMap((group) => [...groupBy(group, ({ resource }) => Boolean(resource.importing))])
    .map(([isImporting, members]) =>
      isImporting
        ? remedyFor(members, importFirst)
        : { ...remedyFor(members, REMEDY.backsUp), command: members.map(instanceOf) },
    );
};
