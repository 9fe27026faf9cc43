import type { Evaluation } from "../../configuration/evaluate.ts";
import { identityOf, string, tuple, type HclValue } from "../../hcl/values/value.ts";
import { inModule, moduleCalls } from "../../plan/address.ts";
import { REPETITIONS, type User } from "./users.ts";

/** A value that is not shown to stay the same. */
export interface Changed {
  readonly address: string;
  readonly member: string;
  readonly before: HclValue;
  readonly after: HclValue;
}

/** Where the keys are not known, the block stands for all its instances, and `each` for a value that equals no other. */
function instancesOf(evaluation: Evaluation, address: string): string[] {
  const instances = evaluation.instances(address);
  return instances.kind === "unknown" ? [address] : [...instances.values.keys()].map((key) => address + key);
}

function keysOf(evaluation: Evaluation, address: string): HclValue {
  const instances = evaluation.instances(address);
  return instances.kind === "unknown" ? instances : tuple([...instances.values.keys()].map(string));
}

/** Evaluates each instance of a user before and after an edit. */
export function* changesOf(user: User, before: Evaluation, after: Evaluation): Generator<Changed> {
  const { kind, name, member } = user;
  const modules = moduleCalls(user.module).reduce(
    (parents, call) => parents.flatMap((parent) => instancesOf(before, inModule(parent, `module.${call.name}`))),
    [""],
  );
  const compared = (address: string, valueIn: (evaluation: Evaluation) => HclValue): Changed[] => {
    const [old, fresh] = [valueIn(before), valueIn(after)];
    return identityOf(old) === identityOf(fresh) ? [] : [{ address, member, before: old, after: fresh }];
  };
  for (const module of modules) {
    const block = inModule(module, kind === "resource" ? name : `${kind === "call" ? "module" : kind}.${name}`);
    if (kind === "output") yield* compared(block, (one) => one.output(module, name));
    else if (kind === "provider") yield* compared(block, (one) => one.providerArgument(module, name, member));
    else if (REPETITIONS.has(member)) yield* compared(block, (one) => keysOf(one, block));
    else
      for (const address of instancesOf(before, block))
        yield* compared(address, (one) => one.argument(address, member));
  }
}
