import { cached, groupBy, once, unique } from "../../collections.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { mention, say, sentences, type Words } from "../../judge/words.ts";
import { inModule, keyValue, parseAddress, withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, keyOf, valueAt } from "../../plan/value.ts";
import { code, codeList, number } from "../../prose.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import type { Source } from "../../configuration/load/module.ts";
import { UNPROVEN, type FindRemedies, type Remedy } from "../remedy.ts";
import { EVERY, inert, type Repair, type StoredInstance } from "./command.ts";
import { editsFor, type StateEdit } from "./values.ts";

/** More instances of one block than this are counted and not listed, where that picks the very same ones. */
const MOST_LISTED = 10;
/** A command has to fit in a comment. A repair that needs more is split into several. */
const MOST_DATA = 30_000;

interface Patient {
  readonly resource: ResourceChange;
  readonly edits: readonly StateEdit[];
}

/** Some instances of one block that need the same edits. */
interface Target {
  readonly at: string;
  readonly patients: readonly Patient[];
  readonly edits: readonly StateEdit[];
}

/** A move is not in the state until it is applied. */
const storedAddress = ({ address, previousAddress }: ResourceChange): string => previousAddress ?? address;
const editKey = ({ path, from, to }: StateEdit): string => keyOf([path, from, to]);

function exactAddress(one: ResourceChange): string {
  const { module, resource, key } = parseAddress(storedAddress(one));
  return inModule(module, resource) + (key === "" ? "" : JSON.stringify([keyValue(key) ?? key]));
}

/** Counts the instances of a block that hold an edit's old value, to be repaired or not. It may stop above `most`. */
function holderCounter(lookup: Lookup): (block: string, edit: StateEdit, most: number) => number {
  const hasMoved = (one: ResourceChange): boolean => one.previousAddress !== undefined;
  const moved = once(() => groupBy(lookup.changes.filter(hasMoved), (one) => withoutKeys(storedAddress(one))));
  const tallies = new Map<string, { readonly left: ResourceChange[]; readonly counts: Map<string, number> }>();
  return (block, { path, from }, most) => {
    const { left, counts } = cached(tallies, keyOf([block, path]), () => ({
      left: (lookup.blocks.get(block) ?? []).filter((one) => !hasMoved(one)).concat(moved().get(block) ?? []),
      counts: new Map<string, number>(),
    }));
    const wanted = keyOf(from);
    for (let one; (counts.get(wanted) ?? 0) <= most && (one = left.pop());) {
      if (one.before === null || one.deposed !== undefined) continue;
      const key = keyOf(valueAt(one.before, path) ?? null);
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    return counts.get(wanted) ?? 0;
  };
}

function targetsOf(lookup: Lookup, patients: readonly Patient[], holders: ReturnType<typeof holderCounter>): Target[] {
  const blockOf = ({ resource }: Patient): string => withoutKeys(storedAddress(resource));
  const alike = groupBy(patients, (one) => [blockOf(one), ...one.edits.map(editKey)].join(" "));
  return [...alike.values()].flatMap((group) => {
    const [first] = group;
    // A targeted plan does not show every instance.
    const isCounted =
      first !== undefined &&
      group.length > MOST_LISTED &&
      lookup.plan.complete &&
      first.edits.every((edit) => holders(blockOf(first), edit, group.length) === group.length);
    if (isCounted) return [{ at: blockOf(first) + EVERY, patients: group, edits: first.edits }];
    return group.map((one) => ({ at: exactAddress(one.resource), patients: [one], edits: one.edits }));
  });
}

function batchesOf(targets: readonly Target[]): Target[][] {
  const batches: Target[][] = [];
  let room = 0;
  let written = new Set<string>();
  for (const target of targets) {
    const keys = target.edits.map(editKey);
    const line = inert(keyOf(target.at)).length + 6;
    const size = (): number =>
      keys.reduce((sum, key) => sum + line + (written.has(key) ? 0 : inert(key).length + 50), 0);
    if (size() > room) {
      batches.push([]);
      [room, written] = [MOST_DATA, new Set<string>()];
    }
    room -= size();
    for (const key of keys) written.add(key);
    batches.at(-1)?.push(target);
  }
  return batches;
}

function repairsOf(targets: readonly Target[]): Repair[] {
  const rows = targets.flatMap((target) => target.edits.map((edit) => ({ target, edit })));
  return [...groupBy(rows, ({ edit }) => editKey(edit)).values()].flatMap((same) => {
    const count = same.reduce((sum, { target }) => sum + target.patients.length, 0);
    return same[0] ? [{ ...same[0].edit, at: same.map(({ target }) => target.at), count }] : [];
  });
}

function instanceOf({ resource, edits }: Patient): StoredInstance {
  const own = edits.map(({ path, from, to }) => ({ path, from, to }));
  return { address: exactAddress(resource), id: child(resource.before, "id"), edits: own };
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

/** Why no command can be given, and what to do. Undefined if one can. */
function byHand(source: Source, secrets: Secrets, { resource, edits }: Patient): string | undefined {
  const { tool } = source;
  if (resource.importing)
    return `It is not in the state yet: import it with ${code(`${tool} import`)}, then plan again to get the command.`;
  const steps = `Run ${code(`${tool} state pull`)} into a file ${place(source)}, keep a copy, edit the value with a text editor (\`jq\` rounds large numbers), add 1 to \`serial\`, and ${code(`${tool} state push`)} the file.`;
  if (secrets.inAddress(storedAddress(resource))) return `Its key is secret, so no command is given. ${steps}`;
  if (edits.some(({ isSecret }) => isSecret)) return `The value is secret, so no command is given. ${steps}`;
  if (edits.map(editKey).join().length > MOST_DATA / 6) return `The value is too long for a command. ${steps}`;
  return undefined;
}

/** Writes planned values into the state, where that is what is wrong and a refresh leaves them alone. */
export const repairState: FindRemedies = ({ lookup, changes, moves }, _, secrets) => {
  const { source } = lookup;
  const patients = changes
    .filter(({ resource }) => !moves.byOrigin.has(resource))
    .map(({ resource, outcome }) => ({ resource, edits: editsFor(secrets, resource, outcome) }))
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
  const holders = holderCounter(lookup);
  const run = `Run this ${place(source)}, with the plan's workspace selected, and plan again. It saves a backup first, and stops if the state no longer has the old value.`;
  // What is in doubt gets a command for each block, so that nobody accepts it along with what is proven.
  const trust = (one: Patient): string => (isProven(one) ? "" : withoutKeys(one.resource.address));
  return [...groupBy(patients, trust).values()]
    .flatMap((group) => [...groupBy(group, (one) => byHand(source, secrets, one))])
    .flatMap(([instead, members]) => {
      if (instead !== undefined) return remedyFor(members, instead);
      return batchesOf(targetsOf(lookup, members, holders)).map((batch) => ({
        ...remedyFor(
          batch.flatMap((target) => target.patients),
          run,
        ),
        command: {
          tool: source.tool,
          repairs: repairsOf(batch),
          instances: batch.flatMap((target) => target.patients.map(instanceOf)),
        },
      }));
    });
};
