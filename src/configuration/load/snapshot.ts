import { resolve } from "node:path";
import { parseJsonDocument } from "../../plan/json.ts";
import { children, stringAt } from "../../plan/value.ts";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import { readIfAble } from "./file.ts";
import { sourceFileAt } from "./folder.ts";
import type { ModuleFile } from "./module.ts";
import type { SourceTree } from "./tree.ts";

/** The copy of the configuration inside a binary plan. `folder` is where the plan was made, for links to its files. */
export function snapshotTree(files: ReadonlyMap<string, Uint8Array>, folder: string, root: string): SourceTree {
  const textOf = (name: string): string => new TextDecoder("utf-8", { ignoreBOM: true }).decode(files.get(name));
  const modules = children(parseJsonDocument(textOf("tfconfig/modules.json")));
  return {
    files(calls) {
      const key = calls.join(".");
      const own = stringAt(
        modules.find((module) => stringAt(module, "Key") === key),
        "Dir",
      );
      if (own === undefined) return [];
      const prefix = `tfconfig/m-${key}/`;
      const fileOf = (name: string): ModuleFile => {
        const [text, onDisk] = [textOf(prefix + name), resolve(folder, own, name)];
        const isCurrent = readIfAble(onDisk, String) === text;
        const { path, inRepository } = isCurrent
          ? sourceFileAt(onDisk, root, folder)
          : { path: own === "." ? name : `${own}/${name}`, inRepository: false };
        return { name, path, inRepository, isOutdated: !isCurrent, read: () => text };
      };
      const names = [...files.keys()].flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
      return names.filter(isConfigFile).map(fileOf);
    },
  };
}
