import { basename, dirname, join, resolve, sep } from "node:path";
import { cached } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { diskFiles } from "./disk.ts";
import type { Source } from "./module.ts";
import { causeOf, Refused } from "./failure.ts";
import type { ModuleTree } from "./module-tree.ts";
import { readText, unlessRefused } from "./text.ts";
import { readFrom } from "../reads.ts";
import { Places } from "../places.ts";
import { evaluate } from "../../hcl/expressions/evaluate.ts";
import type { SourceFile, Span } from "../../hcl/hcl.ts";
import { parseHcl } from "../../hcl/parse/body.ts";
import { fromPlain } from "../../hcl/values/plain.ts";
import { opaque, type HclValue } from "../../hcl/values/value.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import { child, isObject } from "../../plan/value.ts";
import { isConfigFile } from "../../terraform-cli/folders.ts";
import { SETTINGS } from "../../messages/settings.ts";

/** What a file assigns, by the variables' names. It is empty if there is no such file. */
export type Assignments = ReadonlyMap<string, HclValue> | "unreadable";

/** The lines of each member of a JSON object. */
function membersIn(file: SourceFile): Map<string, Span> {
  const spans = new Map<string, Span>();
  let [line, depth] = [1, 0];
  let open: { name: string; line: number } | undefined;
  for (const [token] of file.text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],\n]/g)) {
    if (token === "\n") line++;
    else if (token === "{" || token === "[") depth++;
    else if (token === "}" || token === "]") depth--;
    else if (token !== ",") open ??= { name: String(JSON.parse(token)), line };
    if (open && (depth === 0 || (depth === 1 && token === ","))) {
      spans.set(open.name, { file, line: open.line, endLine: line });
      open = undefined;
    }
  }
  return spans;
}

function assignmentsIn(file: SourceFile): Assignments {
  const assigned = (name: string, value: HclValue, span: Span): [string, HclValue] => [
    name,
    readFrom(value, { kind: "place", title: { name: `var.${name}` }, span }),
  ];
  if (file.path.endsWith(".json")) {
    const all = parseJsonDocument(file.text.replace(/^\uFEFF/, ""));
    if (!isObject(all)) return "unreadable";
    return new Map(
      [...membersIn(file)].map(([name, span]) => assigned(name, fromPlain(child(all, name) ?? null), span)),
    );
  }
  const places = new Places();
  const scope = { resolve: () => opaque({ cause: "error" }), spend: places.spend };
  return new Map(
    [...parseHcl(file).attributes].map(([name, one]) =>
      assigned(
        name,
        places.value(name, () => evaluate(one.expression, scope)),
        one,
      ),
    ),
  );
}

/** The var-files of one side. */
export class VarFiles {
  readonly #read = new Map<string, Assignments>();

  constructor(private readonly tree: ModuleTree) {}

  at(path: string): Assignments {
    return cached(this.#read, path, () => {
      try {
        const text = readText(this.tree.files, path);
        return text === undefined ? new Map() : assignmentsIn({ ...this.tree.fileAt(path), text });
      } catch (error) {
        causeOf(error);
        return "unreadable";
      }
    });
  }

  /** Those that Terraform reads by itself, and then those that Terragrunt names. The last one wins. */
  automatic(): string[] {
    const { files, root, unit } = this.tree;
    const { folder = "" } = root;
    const entries = folder === "" ? [] : unlessRefused(() => files.list(folder));
    if (entries instanceof Refused) {
      // A folder that cannot be listed stands for the files in it, which may assign any variable.
      this.#read.set(folder, "unreadable");
      return [folder, ...(unit?.varFiles ?? [])];
    }
    const names = entries.map(({ name }) => name).sort();
    const own = [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
      names.filter((name) => pattern.test(name)),
    );
    return [...own.map((name) => join(folder, name)), ...(unit?.varFiles ?? [])];
  }
}

/** A file that makes its folder a module or a unit. */
export const isRootFile = (name: string): boolean =>
  isConfigFile(name) || /^terragrunt(\.stack)?\.hcl(\.json)?$/.test(name);

/** The var-files among `paths` that may have been named for a root: all but those that belong to another one. */
export function varFilesFor(folder: string, paths: readonly string[]): string[] {
  const roots = new Set(paths.filter((path) => isRootFile(basename(path))).map((path) => dirname(path)));
  const ownerOf = (own: string): string => (roots.has(own) || dirname(own) === own ? own : ownerOf(dirname(own)));
  const isAround = (owner: string): boolean => join(folder, sep).startsWith(join(owner, sep));
  const isAutomatic = (path: string): boolean =>
    dirname(path) === folder && /^(terraform|.*\.auto)\.tfvars(\.json)?$/.test(basename(path));
  return paths.filter(
    (path) => /\.tfvars(\.json)?$/.test(path) && !isAutomatic(path) && isAround(ownerOf(dirname(path))),
  );
}

/** A var-file that the user named. Like Terraform's own, its path starts at the root's folder, or else at `cwd`. */
function findVarFile(name: string, { repositoryRoot = "", directory = "." }: Source, cwd: string): string {
  const paths = [resolve(repositoryRoot, directory, name), resolve(cwd, name)];
  const found = paths.find((path) => diskFiles.list(dirname(path)).some((one) => one.name === basename(path)));
  if (found !== undefined) return found;
  throw new InputError(SETTINGS.noVarFile({ name, directory }));
}

/** A source with the var-files and the workspace that the user says its plan was made with. */
export function asPlanned(
  source: Source,
  named: { readonly varFiles?: readonly string[] | undefined; readonly workspace?: string | undefined },
  cwd: string,
): Source {
  const varFiles = source.tree && named.varFiles?.map((name) => findVarFile(name, source, cwd));
  return { ...source, varFiles, workspace: named.workspace ?? source.workspace };
}
