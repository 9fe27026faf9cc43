import { dirname, join, relative, resolve, sep } from "node:path";
import { evaluate } from "../../hcl/expressions/evaluate.ts";
import { callFunction } from "../../hcl/functions/functions.ts";
import { stringOf } from "../../hcl/values/convert.ts";
import {
  gapIn,
  Invalid,
  object,
  provenanceOf,
  string,
  traced,
  tuple,
  unknown,
  type HclValue,
} from "../../hcl/values/value.ts";
import { stepsWithin } from "../../common/paths.ts";
import { readFrom } from "../reads.ts";
import type { Config } from "./config.ts";
import { exposed } from "./exposed.ts";
import { UNIT_FILE } from "./reader.ts";
import { knownText, unresolved } from "./values.ts";

type Texts = readonly (string | undefined)[];

const slashed = (path: string): string => path.split(sep).join("/");
const way = (from: string, to: string): string => relative(from, to) || ".";

/** The folder of the included file that a path function is about. Undefined if that file was not found. */
function includedFolder(config: Config, name: string | undefined): string | undefined {
  if (config.includer) return dirname(config.path);
  const includes = config.includes();
  if (includes.length === 0) return config.folder;
  const path = (includes.length === 1 ? includes[0] : includes.find((one) => one.name === name))?.config?.path;
  return path && dirname(path);
}

/** The search ends at the repository's root. */
function findAbove({ folder, run: { reader } }: Config, [name = UNIT_FILE, fallback]: Texts): string {
  const steps = stepsWithin(reader.repositoryRoot, folder) ?? [];
  const paths = steps.map((_, up) => join(reader.repositoryRoot, ...steps.slice(0, -up - 1), name || UNIT_FILE));
  const found = paths.find((path) => reader.mayRead(path) && reader.has(path)) ?? fallback;
  if (found === undefined) throw new Invalid();
  return found;
}

const withIncluded =
  (path: (included: string, own: string) => string) =>
  (config: Config, [name]: Texts): string | undefined => {
    const included = includedFolder(config, name);
    return included && path(included, config.folder);
  };

const PATHS = new Map<string, (config: Config, texts: Texts) => string | undefined>([
  ["find_in_parent_folders", findAbove],
  ["get_terragrunt_dir", ({ folder }) => folder],
  ["get_original_terragrunt_dir", ({ run }) => run.unit],
  ["get_repo_root", ({ run }) => run.reader.repositoryRoot],
  ["get_path_from_repo_root", ({ run, folder }) => way(run.reader.repositoryRoot, folder)],
  ["get_path_to_repo_root", ({ run, folder }) => way(folder, run.reader.repositoryRoot)],
  ["get_parent_terragrunt_dir", withIncluded((included) => included)],
  ["path_relative_to_include", withIncluded(way)],
  ["path_relative_from_include", withIncluded((included, own) => way(own, included))],
]);

const commands = (names: string): HclValue => tuple(names.split(" ").map(string));

const CONSTANTS = new Map([
  ["get_terraform_command", string("plan")],
  ["get_terraform_commands_that_need_vars", commands("apply console destroy import plan push refresh")],
  ["get_terraform_commands_that_need_locking", commands("apply destroy import plan refresh taint untaint")],
  ["get_terraform_commands_that_need_input", commands("apply import init plan refresh")],
  ["get_terraform_commands_that_need_parallelism", commands("apply plan destroy")],
]);

const OUTSIDE =
  /^(run_cmd|sops_decrypt_file|get_(env|aws_\w+|platform|working_dir|terraform_cli_args|terragrunt_source_cli_flag))$/;

const builtIn = ({ scope }: Config, name: string, value: HclValue): HclValue =>
  callFunction(name, [value], scope, evaluate);

function fromOutside(config: Config, name: string, given: readonly HclValue[]): HclValue {
  const [first, fallback] = given;
  const text = knownText(first);
  if (name === "get_env" && fallback && config.run.reader.usesDefaults) return fallback;
  // An edit of the encrypted file gives another value.
  const encrypted = (): HclValue =>
    text === undefined
      ? unresolved({ cause: "file" })
      : builtIn(config, "filesha256", string(resolve(config.folder, text)));
  const inputs = name === "sops_decrypt_file" ? [encrypted()] : given;
  // Any other argument may be a secret.
  const shown = name === "get_env" && text !== undefined ? JSON.stringify(text) : given.length > 0 ? "…" : "";
  const value = traced(unknown({ cause: "function", name }, name, inputs), ...given.map(provenanceOf));
  return readFrom(value, { kind: "outside", name: `${name}(${shown})` });
}

/** The arguments of a file such as a var-file, as an object. */
export function argumentsIn({ run: { reader }, scope }: Config, path: string): HclValue {
  const body = reader.parsed(path);
  if (!body) return unresolved({ cause: "file", name: reader.fileAt(path).path });
  return object(
    [...body.attributes].map(([name, span]) => {
      const title = { name, within: span.file.path };
      const value = evaluate(span.expression, scope);
      return [name, readFrom(value, { kind: "place", title, span })];
    }),
  );
}

function readFile(config: Config, name: string, given: string, fallback: HclValue | undefined): HclValue {
  const { reader } = config.run;
  const named = resolve(config.folder, given);
  if (!reader.mayRead(named)) return unresolved({ cause: "file" });
  if (!reader.has(named)) {
    if (fallback) return fallback;
    throw new Invalid();
  }
  if (name === "read_tfvars_file")
    return named.endsWith("json")
      ? builtIn(config, "file", string(named))
      : builtIn(config, "jsonencode", argumentsIn(config, named));
  const path = reader.has(join(named, UNIT_FILE)) ? join(named, UNIT_FILE) : named;
  if (path.endsWith("terragrunt.values.hcl"))
    return dirname(path) === config.run.unit ? config.run.values() : argumentsIn(config, path);
  return reader.places.value(`read ${path}`, () => {
    const other = config.other(path);
    return other ? exposed(other).whole() : unresolved({ cause: "file", name: reader.fileAt(path).path });
  });
}

/** Terragrunt's own functions. None of them runs anything or reads the environment. */
export function callTerragrunt(config: Config, name: string, given: readonly HclValue[]): HclValue | undefined {
  if (OUTSIDE.test(name)) return fromOutside(config, name, given);
  if (name === "mark_as_read") return given[0];
  const pathOf = PATHS.get(name);
  const isRead = name === "read_terragrunt_config" || name === "read_tfvars_file";
  if (!pathOf && !isRead) return CONSTANTS.get(name);
  const paths = isRead ? given.slice(0, 1) : given;
  const gap = paths.map(gapIn).find(Boolean);
  if (gap) return unresolved(gap, ...paths);
  const texts = paths.map(stringOf);
  const path = pathOf?.(config, texts);
  const value = isRead
    ? readFile(config, name, texts[0] ?? "", given[1])
    : path === undefined
      ? unresolved({ cause: "function", name })
      : string(slashed(path));
  return traced(value, ...paths.map(provenanceOf));
}
