import { evaluate } from "../hcl/evaluate/evaluate.ts";
import { integerOf, membersOf, stringOf } from "../hcl/evaluate/live.ts";
import type { Block } from "../hcl/hcl.ts";
import { keyValue } from "../plan/address.ts";
import { code } from "../prose.ts";
import { topBlocks } from "../configuration/load/module.ts";
import { compareAttribute } from "./blocks.ts";
import type { Instance, Module, Modules } from "./modules.ts";
import { both, settled, type Side } from "./scope.ts";
import { edited, joined, loosely, NOTHING, type Trail } from "./trail.ts";

/** Why an instance is in the configuration on one side only. */

const REPEATERS = ["count", "for_each"];

function exists(modules: Modules, { module, block, key }: Instance, side: Side): boolean {
  const [count, forEach] = REPEATERS.map((name) => block[side]?.attributes.get(name)?.expression);
  const [own, environment] = [keyValue(key[side]), modules.scope(module).environment(side)];
  if (count) return typeof own === "number" && own < integerOf(evaluate(count, environment));
  if (forEach) return membersOf(evaluate(forEach, environment)).some(([name]) => stringOf(name) === own);
  return own === undefined;
}

const nameOf = ({ type, labels }: Block): string => code([...(type === "resource" ? [] : [type]), ...labels].join("."));

/** An instance's own block, and the calls of the modules around it, outermost first. */
export function presence(modules: Modules, instance: Instance): Trail {
  const call = modules.callOf(instance.module);
  const outer = call ? presence(modules, call) : NOTHING;
  const { head, base } = instance.block;
  // A module that neither side calls holds only what is left in the state.
  if (outer.edit?.isExact || (call && !call.block.head && !call.block.base && !modules.gap(call.module))) return outer;
  const gap = modules.gap(instance.module);
  if (gap) return joined([outer, gap]);
  if (head && !base) return edited(`${nameOf(head)} is added.`, head);
  if (base && !head) return edited(`${nameOf(base)} is removed from ${code(base.file.path)}.`);
  if (!head) return outer;
  const own = joined(
    REPEATERS.map((name) => modules.argument(instance, name, [], `The ${code(name)} of ${nameOf(head)}`)),
  );
  const switches = both((side) =>
    instance.block[side]?.blocks.find(({ type }) => type === "lifecycle")?.attributes.get("enabled"),
  );
  const enabled = compareAttribute(
    switches,
    [],
    modules.scope(instance.module),
    `The \`enabled\` of ${nameOf(head)}`,
    head,
  );
  return joined([outer, settled(loosely(own), [], (side) => exists(modules, instance, side)), enabled]);
}

/** A `moved`, `import` or `removed` block that the base lacks, in a module or one around it. */
export function newBlock(modules: Modules, module: Module, type: string): Trail {
  const { head, base } = modules.source(module);
  const text = ({ attributes }: Block): string =>
    JSON.stringify([...attributes].map(([name, one]) => [name, one.expression]).sort());
  const old = new Set(topBlocks(base, type).map(text));
  const added = base && topBlocks(head, type).find((block) => !old.has(text(block)));
  const parent = modules.callOf(module)?.module;
  if (added) return loosely(edited(`A ${code(type)} block is added.`, added));
  return parent ? newBlock(modules, parent, type) : NOTHING;
}
