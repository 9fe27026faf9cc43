import { cached } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { topBlocks } from "../configuration/load/module.ts";
import { blocksNamed, referencesOf, type Block } from "../hcl/hcl.ts";
import { enclosingModules } from "../judge/lookup.ts";
import { inModule, parseAddress, withoutKeys } from "../plan/address.ts";

const STATEMENTS = ["moved", "import", "removed"];

interface Statement {
  readonly block: Block;
  /** The addresses that it names, without keys. */
  readonly targets: readonly string[];
}

const statements = new WeakMap<object, ReadonlyMap<string, Statement>>();

function statementsIn(evaluation: Evaluation, module: string): ReadonlyMap<string, Statement> {
  const source = evaluation.sourceOf(module);
  if (source === undefined) return new Map();
  const textOf = ({ type, attributes, blocks }: Block): unknown => [
    type,
    [...attributes].map(([name, { expression }]) => JSON.stringify([name, expression])).sort(),
    blocks.map(textOf),
  ];
  const read = (block: Block): [string, Statement] => {
    const named = ["from", "to"].flatMap((name) => block.attributes.get(name)?.expression ?? []);
    return [
      JSON.stringify(textOf(block)),
      { block, targets: named.map((one) => withoutKeys(referencesOf(one)[0] ?? "")) },
    ];
  };
  return cached(statements, source, () => new Map(STATEMENTS.flatMap((type) => topBlocks(source, type)).map(read)));
}

/** The `moved`, `import` and `removed` blocks that one side has and the other lacks, by the addresses that they name. */
export class Statements {
  readonly #byModule = new Map<string, ReadonlyMap<string, Block>>();
  readonly #forgotten = new Map<string, string[]>();

  constructor(
    private readonly own: Evaluation,
    private readonly other: Evaluation,
  ) {}

  #in(module: string): ReadonlyMap<string, Block> {
    return cached(this.#byModule, module, () => {
      const others = statementsIn(this.other, module);
      const only = [...statementsIn(this.own, module)].filter(([text]) => !others.has(text));
      return new Map(only.flatMap(([, { block, targets }]) => targets.map((one) => [inModule(module, one), block])));
    });
  }

  /** What the `removed` blocks of the modules around a resource name, where they are to destroy nothing. */
  forgottenAround(instance: string): string[] {
    const keeps = (block: Block): boolean => {
      const destroy = blocksNamed(block, "lifecycle")[0]?.attributes.get("destroy")?.expression;
      return block.type === "removed" && destroy?.kind === "literal" && destroy.value === false;
    };
    return enclosingModules(withoutKeys(parseAddress(instance).module)).flatMap((module) =>
      cached(this.#forgotten, module, () => [...this.#in(module)].flatMap(([one, block]) => (keeps(block) ? one : []))),
    );
  }

  /** One that names a resource, or a module around it. */
  about(instance: string): Block | undefined {
    const address = withoutKeys(instance);
    const modules = enclosingModules(parseAddress(address).module);
    return modules.flatMap((module) => [address, ...modules].flatMap((one) => this.#in(module).get(one) ?? []))[0];
  }
}
