import { basename, dirname, join, resolve } from "node:path";
import { cached, groupBy, once } from "../common/collections.ts";
import { isConfigFile } from "../terraform-cli/folders.ts";
import { diskFiles } from "./load/disk.ts";
import { Refused } from "./load/failure.ts";
import { readText, unlessRefused } from "./load/text.ts";

const SKIPPED = new Set([".git", ".terraform", ".terragrunt-cache", "node_modules"]);
const LOCAL_SOURCE = /\bsource"?\s*[=:]\s*"(\.\.?(?:\/[^"]*)?)"/g;
const BACKEND = /^[ \t]*"?(backend"?[\s:]+["{\w]|cloud"?[\s:]*\{)/m;

/** What a folder's text shows. It is not parsed, because most folders of a large repository do not matter. */
interface Folder {
  readonly path: string;
  /** Its files, with their links followed. */
  readonly files: readonly string[];
  readonly calls: readonly string[];
  readonly hasBackend: boolean;
}

/** The roots, units and var-files of a checkout. All paths are absolute. */
export class Repository {
  constructor(readonly root: string) {}

  readonly paths = once(() => {
    const [found, folders] = [[] as string[], [this.root]];
    for (const folder of folders) {
      const entries = unlessRefused(() => diskFiles.list(folder));
      for (const { name, isFolder } of entries instanceof Refused ? [] : entries)
        if (!SKIPPED.has(name)) (isFolder ? folders : found).push(join(folder, name));
    }
    return found.sort();
  });

  /** A `terragrunt.hcl` with units below it is the file that they include. */
  readonly units = once(() => {
    const all = this.paths().flatMap((path) => (basename(path) === "terragrunt.hcl" ? dirname(path) : []));
    const above = new Set<string>();
    for (const unit of all) for (let own = unit; own !== dirname(own); own = dirname(own)) above.add(dirname(own));
    return all.filter((unit) => !above.has(unit) || this.#folders().has(diskFiles.realPath(unit)));
  });

  readonly #folders = once(() => {
    const configs = this.paths().filter((path) => isConfigFile(basename(path)));
    const folders = [...groupBy(configs, (path) => dirname(path))].map(([path, files]): [string, Folder] => {
      const texts = files.map((file) => unlessRefused(() => readText(diskFiles, file)));
      const text = texts.filter((one) => typeof one === "string").join("\n");
      const calls = [...text.matchAll(LOCAL_SOURCE)].map(([, source = ""]) =>
        diskFiles.realPath(resolve(path, source)),
      );
      const real = files.map((file) => diskFiles.realPath(file));
      return [diskFiles.realPath(path), { path, files: real, calls, hasBackend: BACKEND.test(text) }];
    });
    return new Map(folders);
  });

  readonly #users = once(() => {
    const users = new Map<string, string[]>();
    for (const [real, { files, calls }] of this.#folders())
      for (const used of [...files, ...calls]) cached(users, used, (): string[] => []).push(real);
    return users;
  });

  /** The folders that can be planned and that read a file, themselves or through their modules. */
  rootsUsing(file: string): { readonly path: string; readonly hasBackend: boolean }[] {
    const reached = new Set(this.#users().get(file));
    for (const folder of reached) for (const caller of this.#users().get(folder) ?? []) reached.add(caller);
    return [...reached].flatMap((real) => {
      const folder = this.#folders().get(real);
      return folder && (folder.hasBackend || !this.#users().has(real)) ? folder : [];
    });
  }

  readonly roots = once(() =>
    [...this.#folders()].flatMap(([real, folder]) => (folder.hasBackend || !this.#users().has(real) ? folder : [])),
  );
}
