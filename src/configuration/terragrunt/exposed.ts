import { resolve } from "node:path";
import { blocksNamed, type Block } from "../../hcl/hcl.ts";
import type { Namespace } from "../../hcl/scope.ts";
import {
  entriesOf,
  isMapping,
  NULL,
  object,
  provenanceOf,
  string,
  traced,
  unknown,
  type HclValue,
} from "../../hcl/values/value.ts";
import { readFrom } from "../reads.ts";
import type { Config } from "./config.ts";
import { inputLayers, mergedInputs } from "./inputs.ts";
import { isTrue, knownText, namespaceOf, unresolved } from "./values.ts";

/** The blocks of a kind in a file and in those that it includes, by label. A later one wins. */
export function labelled(config: Config, type: string): Map<string, readonly [Config, Block]> {
  return new Map(
    config.merged().flatMap((one) => blocksNamed(one.body, type).map((block) => [block.labels[0] ?? "", [one, block]])),
  );
}

/** An include that was not read may hold more members. */
function openEnded(config: Config, namespace: Namespace): Namespace | HclValue {
  return config.failure() ?? namespace;
}

function dependency(config: Config, name: string): HclValue {
  // A deep merge may leave the path in the included file, and the mocks in the unit.
  const argument = (key: string): HclValue | undefined =>
    config
      .merged()
      .flatMap((one) =>
        blocksNamed(one.body, "dependency").flatMap(
          (block) => (block.labels[0] === name && one.argument(block, key)) || [],
        ),
      )
      .at(-1);
  const given = argument("config_path") ?? NULL;
  const text = knownText(given);
  const path = text === undefined ? given : string(config.run.reader.fileAt(resolve(config.folder, text)).path);
  const address = `dependency.${name}`;
  const looked = (part: string): HclValue =>
    readFrom(traced(unknown({ cause: "resource", name: address }, `dependency ${part}`, [path]), provenanceOf(given)), {
      kind: "lookup",
      address,
    });
  const enabled = argument("enabled");
  const isMocked = isTrue(argument("skip_outputs")) || (enabled?.kind === "bool" && !enabled.value);
  const outputs = (isMocked && argument("mock_outputs")) || looked("outputs");
  return object(Object.entries({ config_path: given, outputs, inputs: looked("inputs") }));
}

export function dependenciesOf(config: Config): Namespace | HclValue {
  return openEnded(
    config,
    namespaceOf(labelled(config, "dependency"), (_, name) => dependency(config, name)),
  );
}

/** `--feature` may set another value than the default. */
export function featuresOf(config: Config): Namespace | HclValue {
  const feature = ([owner, block]: readonly [Config, Block], name: string): HclValue => {
    const attribute = block.attributes.get("default");
    const value = attribute ? owner.value(attribute, { name: `feature.${name}` }) : NULL;
    return object([["value", readFrom(value, { kind: "outside", name: `feature.${name}` })]]);
  };
  return openEnded(config, namespaceOf(labelled(config, "feature"), feature));
}

/** The last that a file or its includes have, written as a block or as an argument. */
export function remoteStateOf(config: Config): HclValue | undefined {
  const own = (one: Config): HclValue | undefined => {
    const [block] = blocksNamed(one.body, "remote_state");
    return block ? one.arguments(block) : one.argument(one.body, "remote_state");
  };
  return config
    .merged()
    .flatMap((one) => own(one) ?? [])
    .at(-1);
}

/** An object of the `generate` blocks by label. They may also be written as one argument. */
export function generateOf(config: Config): HclValue {
  const entries: [string, HclValue][] = [];
  for (const one of config.merged()) {
    const argument = one.argument(one.body, "generate");
    if (argument?.kind === "unknown") return argument;
    if (argument && isMapping(argument)) entries.push(...entriesOf(argument));
    for (const block of blocksNamed(one.body, "generate")) entries.push([block.labels[0] ?? "", one.arguments(block)]);
  }
  return object(entries);
}

/** The file whose `source` counts, and that argument's block. */
export function sourceHolder(config: Config): readonly [Config, Block] | undefined {
  const blocks = config
    .merged()
    .flatMap((one) => blocksNamed(one.body, "terraform").map((block) => [one, block] as const));
  return blocks.findLast(([, block]) => block.attributes.has("source"));
}

export function sourceOf(config: Config): HclValue {
  const [owner, block] = sourceHolder(config) ?? [];
  const attribute = block?.attributes.get("source");
  const value = attribute && owner?.value(attribute, { name: "source", within: attribute.file.path });
  return (owner === config ? value : (config.failure() ?? value)) ?? NULL;
}

/** A file as `read_terragrunt_config` and an exposed include give it. */
export function exposed(config: Config): Namespace {
  const whole = (one: Namespace | HclValue): HclValue => (one.kind === "namespace" ? one.whole() : one);
  const members = new Map<string, () => HclValue>([
    ...config.body.blocks.map(({ type }) => [type, () => unresolved({ cause: "variable", name: type })] as const),
    ...[...config.body.attributes].map(([name, attribute]) => [name, () => config.value(attribute)] as const),
    ["locals", () => config.localValues().whole()],
    ["inputs", () => mergedInputs(inputLayers(config))],
    ["dependency", () => whole(dependenciesOf(config))],
    ["feature", () => whole(featuresOf(config))],
    ["generate", () => config.failure() ?? generateOf(config)],
    ["remote_state", () => config.failure() ?? remoteStateOf(config) ?? NULL],
    ["terraform", () => object([["source", sourceOf(config)]])],
  ]);
  const namespace = namespaceOf(members, (make) => make());
  return { ...namespace, member: (key) => (key === "locals" ? config.localValues() : namespace.member(key)) };
}
