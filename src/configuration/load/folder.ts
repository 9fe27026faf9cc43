import { existsSync, readdirSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { once } from "../../collections.ts";
import type { SourceFile } from "../../hcl/hcl.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import { child, children, stringAt } from "../../plan/value.ts";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import { readSourceText } from "./file.ts";
import type { ModuleFile } from "./module.ts";
import { originalOf } from "./terragrunt.ts";
import type { SourceTree } from "./tree.ts";

/** How a report names a file. `root` is the repository's root. */
export function sourceFileAt(path: string, root: string, fallback: string): Omit<SourceFile, "text"> {
  const fromRoot = relative(root, originalOf(path, root));
  const isInside = !isAbsolute(fromRoot) && fromRoot.split(sep)[0] !== "..";
  const steps = (isInside ? fromRoot : relative(fallback, path)).split(sep);
  return {
    path: steps.join("/"),
    inRepository: isInside && !steps.some((step) => step === ".terraform" || step === ".terragrunt-cache"),
  };
}

/** The configuration in a folder, with its local modules and those that `init` downloaded. */
export function folderTree(folder: string, root: string, dataFolder = ".terraform"): SourceTree {
  const installed = once(() => {
    const manifest = resolve(folder, dataFolder, "modules", "modules.json");
    const modules = existsSync(manifest) ? children(child(parseJsonDocument(readSourceText(manifest)), "Modules")) : [];
    return new Map(modules.map((module) => [stringAt(module, "Key"), stringAt(module, "Dir")]));
  });
  const folderOf = (calls: readonly string[], sources: readonly string[]): string | undefined => {
    const source = sources.at(-1);
    if (source === undefined) return folder;
    const isLocal = /^\.\.?([\\/]|$)/.test(source);
    const [base, path] = isLocal
      ? [folderOf(calls.slice(0, -1), sources.slice(0, -1)), source]
      : [folder, installed().get(calls.join("."))];
    return base === undefined || path === undefined ? undefined : resolve(base, path);
  };
  return {
    files(calls, sources) {
      const own = folderOf(calls, sources);
      if (own === undefined || !existsSync(own)) return [];
      const fileOf = (name: string): ModuleFile => ({
        name,
        ...sourceFileAt(join(own, name), root, folder),
        read: () => readSourceText(join(own, name)),
      });
      return readdirSync(own, { withFileTypes: true })
        .filter((entry) => !entry.isDirectory() && isConfigFile(entry.name))
        .map(({ name }) => fileOf(name));
    },
  };
}
