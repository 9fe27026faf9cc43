import { join, resolve } from "node:path";
import { blocksNamed } from "../../hcl/hcl.ts";
import { identityOf, object, type HclValue } from "../../hcl/values/value.ts";
import type { Files } from "../load/files.ts";
import { stepsWithin } from "../../common/paths.ts";
import { Config } from "./config.ts";
import type { Reader } from "./reader.ts";
import { originOf } from "./source.ts";
import { isTrue, knownText, unresolved } from "./values.ts";

const GENERATED = ".terragrunt-stack";

/** What a stack makes a unit from. */
export interface StackUnit {
  readonly values: HclValue;
  /** The folder that is copied to the unit's, if it is a local one. */
  readonly template?: string;
  /** Two with the same identity have the same files, apart from those of `template`. */
  readonly identity: string;
}

/**
 * The files of a unit in a stack are generated and seldom committed, so another commit's must come from the stack's
 * file. Undefined if the unit is in no stack.
 */
export function stackUnit(reader: Reader, unit: string): StackUnit | undefined {
  const steps = stepsWithin(reader.repositoryRoot, unit) ?? [];
  const unknown = unresolved({ cause: "variable", name: "values" });
  // A stack within a stack is generated too.
  const above = steps.map((_, end) => steps.slice(0, end)).filter((some) => !some.includes(GENERATED));
  for (const folder of above.map((some) => join(reader.repositoryRoot, ...some))) {
    const path = join(folder, "terragrunt.stack.hcl");
    const body = reader.parsed(path);
    if (!body) continue;
    const stack = new Config({ reader, unit: folder, values: () => unknown }, path, body);
    for (const block of blocksNamed(body, "unit")) {
      const within = isTrue(stack.argument(block, "no_dot_terragrunt_stack")) ? "." : GENERATED;
      if (resolve(folder, within, knownText(stack.argument(block, "path")) ?? "") !== unit) continue;
      const [name = "", attribute] = [block.labels[0], block.attributes.get("values")];
      const title = { name: "values", within: `unit.${name}` };
      const values = attribute ? stack.value(attribute, title) : object([]);
      const source = stack.argument(block, "source") ?? unknown;
      const origin = originOf(source, folder);
      if (origin?.kind === "local") return { values, template: join(origin.folder, origin.subfolder), identity: "" };
      return { values, identity: identityOf(origin ? source : unknown) };
    }
  }
  return steps.includes(GENERATED) ? { values: unknown, identity: identityOf(unknown) } : undefined;
}

/** Where the original of a file in a stack's unit is. What Terraform and Terragrunt write there has none. */
export function inTemplate(unit: string, template: string, path: string): string {
  const steps = stepsWithin(unit, path);
  return steps && !/^\.terra(form|grunt-cache)$/.test(steps[0] ?? "") ? join(template, ...steps) : path;
}

export function redirected(files: Files, to: (path: string) => string): Files {
  return {
    read: (path) => files.read(to(path)),
    list: (folder) => files.list(to(folder)),
    realPath: (path) => files.realPath(to(path)),
  };
}
