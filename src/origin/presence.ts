import type { Evaluation } from "../configuration/evaluate.ts";
import { joinProvenance, type Provenance } from "../hcl/values/provenance.ts";
import type { Gap } from "../hcl/values/value.ts";
import { enclosingModules } from "../judge/lookup.ts";
import { inModule, parseAddress } from "../plan/address.ts";

/** Whether one side's source has an instance. */
export interface Presence {
  /** The block that it lacks, or that lacks the key, if there is one. Its depth counts the module calls around it. */
  readonly absent?: { readonly address: string; readonly depth: number; readonly isDeclared: boolean };
  /** Each `count`, `for_each` or module on the way to it that could not be evaluated. */
  readonly doubts: readonly { readonly depth: number; readonly gap: Gap; readonly id: string }[];
  readonly from: Provenance | undefined;
}

/** Looks at each module call around an instance, the outermost first, and then at its own block. */
export function presenceIn(evaluation: Evaluation, instance: string): Presence {
  const doubts: Presence["doubts"][number][] = [];
  let from: Provenance | undefined;
  const levels = [...enclosingModules(parseAddress(instance).module).slice(1), instance];
  for (const [depth, level] of levels.entries()) {
    const { module, resource, key } = parseAddress(level);
    const address = inModule(module, resource);
    const isDeclared = evaluation.block(address) !== undefined;
    if (!isDeclared && evaluation.loaded(module)?.failures.length === 0)
      return { absent: { address, depth, isDeclared }, doubts, from };
    const instances = evaluation.instances(address);
    from = joinProvenance([from, instances.from]);
    if (instances.kind === "unknown") doubts.push({ depth, gap: instances.gap, id: instances.id });
    else if (!instances.values.has(key)) return { absent: { address, depth, isDeclared }, doubts, from };
  }
  return { doubts, from };
}
