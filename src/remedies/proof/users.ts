import { cached, unique } from "../../common/collections.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import type { SourceModule } from "../../configuration/load/module.ts";
import { attributesWithin, expressionsWithin, referencesOf, type Attribute, type Block } from "../../hcl/hcl.ts";
import { inModule, moduleAddress, moduleCalls } from "../../plan/address.ts";
import { keyOfBlock, tableOf, type EditedBlock } from "./edited.ts";

/** What an edit can affect within one root, by following references. The evaluator then says what really changes. */

/** One argument of a block, in a module whose address has no keys. */
export interface User {
  readonly module: string;
  readonly kind: "resource" | "call" | "output" | "provider" | "local";
  readonly name: string;
  readonly member: string;
}

type Reader = Omit<User, "module">;

const MAX_MODULE_DEPTH = 32;
export const REPETITIONS = new Set(["count", "for_each", "lifecycle"]);

/** The arguments of a block by name, where all the nested blocks of one kind count as one. */
function membersOf(block: Block): Map<string, Attribute[]> {
  const members = new Map([...block.attributes].map(([name, one]) => [name, [one]]));
  for (const nested of block.blocks) {
    const name = nested.type === "dynamic" ? (nested.labels[0] ?? "") : nested.type;
    cached(members, name, (): Attribute[] => []).push(...attributesWithin(nested));
  }
  return members;
}

const referencesIn = (all: readonly Attribute[]): string[] => all.flatMap(({ expression }) => referencesOf(expression));
const startOf = (reference: string): string =>
  /^(each|count)\b/.test(reference) ? "each" : reference.split(/[.[]/, 2).join(".");

/** Its references, and the functions by which it reads files. */
export function readsOf({ expression }: Attribute): string[] {
  const calls = [...expressionsWithin(expression)].flatMap((one) =>
    one.kind === "call" && /^(template)?file/.test(one.name) ? `${one.name}()` : [],
  );
  return [...referencesOf(expression), ...calls];
}

/** What an edited block no longer reads. */
export function droppedReads({ before, after }: EditedBlock): string[] {
  const kept = membersOf(after);
  return [...membersOf(before)].flatMap(([name, old]) => {
    const reads = new Set(kept.get(name)?.flatMap(readsOf));
    return old.flatMap(readsOf).filter((one) => !reads.has(one));
  });
}

const indexes = new WeakMap<SourceModule, Map<string, Reader[]>>();

function readersIn(module: SourceModule): Map<string, Reader[]> {
  const readers = new Map<string, Reader[]>();
  const add = (reader: Reader, attributes: readonly Attribute[]): void => {
    for (const start of unique(referencesIn(attributes).map(startOf))) {
      const name = start === "each" ? `each ${reader.name}` : start;
      cached(readers, name, (): Reader[] => []).push(reader);
    }
  };
  const { resources, calls, outputs, providers } = module;
  const tables = { resource: resources, call: calls, output: outputs, provider: providers };
  for (const kind of ["resource", "call", "output", "provider"] as const)
    for (const [name, block] of tables[kind])
      for (const [member, attributes] of membersOf(block)) add({ kind, name, member }, attributes);
  for (const [name, one] of module.locals) add({ kind: "local", name, member: "" }, [one]);
  return readers;
}

const modules = new WeakMap<Evaluation, Map<string, SourceModule | undefined>>();

/** Each module of a root, by its address without keys. One that was not loaded has no value. */
export function modulesOf(evaluation: Evaluation): Map<string, SourceModule | undefined> {
  return cached(modules, evaluation, () => {
    const found = new Map([["", evaluation.sourceOf("")]]);
    for (const [address, module] of found) {
      if (moduleCalls(address).length >= MAX_MODULE_DEPTH) continue;
      for (const name of module?.calls.keys() ?? []) {
        const own = inModule(address, `module.${name}`);
        found.set(own, evaluation.sourceOf(own));
      }
    }
    return found;
  });
}

const textsOf = (all: readonly Attribute[] = []): string =>
  JSON.stringify(all.map(({ range }) => range?.file.text.slice(range.start, range.end)));

function changedMembers({ before, after }: EditedBlock): string[] {
  const [old, fresh] = [membersOf(before), membersOf(after)];
  return unique([...old.keys(), ...fresh.keys()]).filter(
    (name) => old.has(name) !== fresh.has(name) || textsOf(old.get(name)) !== textsOf(fresh.get(name)),
  );
}

/** `edited` has each block with the address of a module that holds it. `variables` are the root's that change. */
export function usersOf(
  evaluation: Evaluation,
  edited: readonly (readonly [string, EditedBlock])[],
  variables: readonly string[],
): User[] {
  const found = new Map<string, User>();
  const add = (user: User): void => void found.set([user.module, user.kind, user.name, user.member].join(" "), user);
  const changed = (module: string, name: string): void => {
    const source = modulesOf(evaluation).get(module);
    for (const reader of (source && cached(indexes, source, readersIn).get(name)) ?? []) add({ ...reader, module });
  };
  for (const name of variables) changed("", `var.${name}`);
  for (const [module, block] of edited) {
    const [table, name] = [tableOf(block.before), keyOfBlock(block.before)];
    if (table === "variables") changed(module, `var.${name}`);
    else
      for (const member of changedMembers(block)) {
        if (table === undefined) changed(module, `local.${member}`);
        else
          add({ module, name, member, kind: table === "calls" ? "call" : table === "outputs" ? "output" : "resource" });
      }
  }
  const ends: User[] = [];
  for (const user of found.values()) {
    const { module, kind, name, member } = user;
    const calls = moduleCalls(module);
    const call = calls.pop();
    const callee = inModule(module, `module.${name}`);
    if (REPETITIONS.has(member)) changed(module, `each ${name}`);
    if (kind === "local") changed(module, `local.${name}`);
    else if (kind === "output" && call) changed(moduleAddress(calls), `module.${call.name}`);
    else if (kind === "call" && !REPETITIONS.has(member) && modulesOf(evaluation).get(callee))
      changed(callee, `var.${member}`);
    else ends.push(user);
  }
  return ends;
}
