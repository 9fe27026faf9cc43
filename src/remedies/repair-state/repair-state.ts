import { groupBy, unique } from "../../common/collections.ts";
import { mention, say, sentences, type Words } from "../../judge/words.ts";
import { withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { code, codeList, number } from "../../messages/prose.ts";
import type { Source } from "../../configuration/load/module.ts";
import { UNPROVEN, type FindRemedies, type Remedy } from "../remedy.ts";
import { storedAddress, type StoredInstance } from "./command.ts";
import { editsFor, type StateEdit } from "./values.ts";

interface Patient {
  readonly resource: ResourceChange;
  readonly edits: readonly StateEdit[];
}

function instanceOf({ resource, edits }: Patient): StoredInstance {
  const own = edits.map(({ path, from, to }) => ({ path, from, to }));
  return { address: storedAddress(resource), edits: own };
}

const isProven = ({ edits }: Patient): boolean => edits.every((edit) => edit.isProven);

/** "Write the planned `a` into the state of `b`." */
function task(patients: readonly Patient[]): Words {
  const paths: Words = (show) =>
    codeList(unique(patients.flatMap(({ edits }) => edits.map(({ site }) => show.site(site)))));
  const [first] = patients;
  const whom = first && patients.length === 1 ? mention(first.resource) : `${number(patients.length)} instances`;
  const what = say`the planned ${paths} into the state of ${whom}.`;
  return patients.every(isProven)
    ? say`Write ${what}`
    : say`If the object really has these settings already, write ${what}`;
}

function place({ directory }: Source): string {
  if (directory === undefined) return "where the plan was made";
  return directory === "." ? "in the repository's root" : `in ${code(directory)}`;
}

/** Writes planned values into the state, where that is what is wrong and a refresh leaves them alone. */
export const repairState: FindRemedies = ({ lookup, changes, moves }) => {
  const { source } = lookup;
  const patients = changes
    .filter(({ resource }) => !moves.byOrigin.has(resource))
    .map(({ resource, outcome }) => ({ resource, edits: editsFor(resource, outcome) }))
    .filter(({ edits }) => edits.length > 0);
  const remedyFor = (group: readonly Patient[], how: string): Remedy => {
    const doubt = group.every(isProven) ? undefined : UNPROVEN;
    return {
      kind: "repair-state",
      mends: group.map(({ resource }) => resource),
      doubt,
      summary: sentences(task(group), how),
    };
  };
  const importFirst = `It is not in the state yet: import it with ${code(`${source.tool} import`)}, then plan again to get the command.`;
  const run = `Run this ${place(source)}, with the plan's workspace selected, and plan again. It saves a backup first, and stops if the state no longer has the old value.`;
  // What is in doubt gets a command for each block, so that nobody accepts it along with what is proven.
  const trust = (one: Patient): string => (isProven(one) ? "" : withoutKeys(one.resource.address));
  return [...groupBy(patients, trust).values()]
    .flatMap((group) => [...groupBy(group, ({ resource }) => Boolean(resource.importing))])
    .map(([isImporting, members]) =>
      isImporting
        ? remedyFor(members, importFirst)
        : { ...remedyFor(members, run), command: { instances: members.map(instanceOf) } },
    );
};
