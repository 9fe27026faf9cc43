import { resolve } from "node:path";
import {
  elementsOf,
  entriesOf,
  gapIn,
  isMapping,
  isSequence,
  object,
  string,
  traced,
  type HclValue,
} from "../../hcl/values/value.ts";
import { blocksNamed } from "../../hcl/hcl.ts";
import type { Config } from "./config.ts";
import { knownText, unresolved } from "./values.ts";

/** What a unit's `extra_arguments` add to `terraform plan`. */
export interface ExtraArguments {
  /** Those of `-var` and `TF_VAR_`, or an unknown value if any variable may be set in a way that cannot be read. */
  readonly variables: HclValue;
  readonly varFiles: readonly string[];
}

const LISTS = ["arguments", "required_var_files", "optional_var_files"] as const;

/** `folder` is where Terraform runs, and `has` says whether it would find a file. */
export function extraArguments(config: Config, folder: string, has: (path: string) => boolean): ExtraArguments {
  const blocks = config.merged().flatMap((one) =>
    blocksNamed(one.body, "terraform")
      .flatMap((block) => blocksNamed(block, "extra_arguments"))
      .map((block) => [block.labels[0] ?? "", { one, block }] as const),
  );
  const [variables, varFiles, unknowns] = [new Map<string, HclValue>(), [] as string[], [] as HclValue[]];
  for (const [label, { one, block }] of new Map(blocks)) {
    const argument = (name: string): HclValue | undefined => {
      const attribute = block.attributes.get(name);
      const value = attribute && one.value(attribute, { name: label, within: "extra_arguments" });
      if (value?.kind === "unknown") unknowns.push(value);
      return value;
    };
    const list = (name: string): HclValue[] => {
      const value = argument(name);
      const elements = value && isSequence(value) ? elementsOf(value) : [];
      unknowns.push(...elements.filter((element) => element.kind === "unknown"));
      return elements;
    };
    if (!list("commands").some((command) => knownText(command) === "plan")) continue;
    const environment = argument("env_vars");
    for (const [name, value] of environment && isMapping(environment) ? entriesOf(environment) : [])
      if (name.startsWith("TF_VAR_")) variables.set(name.slice("TF_VAR_".length), value);
    const [flags = [], required = [], optional = []] = LISTS.map(list);
    for (const [index, flag] of flags.entries()) {
      const [, kind, inline] = /^--?(var|var-file)(?:=(.*))?$/s.exec(knownText(flag) ?? "") ?? [];
      const text = inline ?? knownText(flags[index + 1]) ?? "";
      const [name = "", ...rest] = text.split("=");
      if (kind === "var-file") varFiles.push(resolve(folder, text));
      if (kind === "var") variables.set(name, traced(string(rest.join("=")), flag.from));
    }
    const paths = (all: HclValue[]): string[] => all.map((path) => resolve(folder, knownText(path) ?? ""));
    varFiles.push(...paths(required), ...paths(optional).filter(has));
  }
  const gap = unknowns.map(gapIn).find(Boolean);
  return gap ? { variables: unresolved(gap, ...unknowns), varFiles: [] } : { variables: object(variables), varFiles };
}
