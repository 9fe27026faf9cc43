import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError } from "../errors.ts";

/** A plan that was asked for. One that is not there is still listed, and fails when it is read. */
export interface PlanFile {
  /** What the user would call it, for errors. */
  readonly label: string;
  /** Its path from the repository root, so that it is the same wherever the command is run from. */
  readonly name: string;
  /** Throws InputError. */
  read(): string | Promise<string>;
}

export interface Workspace {
  readonly cwd: string;
  readonly stdin?: () => AsyncIterable<Uint8Array>;
}

const MAKE_ONE = "`terraform show -json tfplan > plan.json`";
const MISSING = `There is no such file. Check the path, and that an earlier step runs ${MAKE_ONE}.`;
const TOO_LARGE = "The file is larger than the 512 MiB that can be read. Split the configuration into smaller roots.";
const CAUSES: Partial<Record<string, string>> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EISDIR: `This is a folder. Name the plan file in it, which ${MAKE_ONE} writes.`,
  EACCES: "Permission to read the file was denied. Make it readable for the user that runs this step.",
  ERR_STRING_TOO_LONG: TOO_LARGE,
  ERR_FS_FILE_TOO_LARGE: TOO_LARGE,
};

/** `.terraform` holds downloaded modules, whose own test plans are not the user's. */
const NEVER_SEARCHED = ["**/.git/**", "**/.terraform/**"];

/** The plans that paths, globs and "-" stand for, each once, in the order given. */
export async function findPlanFiles(patterns: readonly string[], workspace: Workspace): Promise<PlanFile[]> {
  const { cwd } = workspace;
  const found = new Map<string, PlanFile>();
  for (const pattern of patterns) {
    const literal = resolve(cwd, pattern);
    if (pattern === "-") {
      found.set(pattern, { label: "stdin", name: "stdin", read: () => readStdin(workspace) });
    } else if (existsSync(literal) || !/[*?[{(]/.test(pattern)) {
      found.set(literal, planFile(pattern, cwd));
    } else {
      const matches = await expand(pattern, cwd);
      if (matches.length === 0) found.set(literal, unmatched(pattern));
      for (const match of matches) found.set(resolve(cwd, match), planFile(match, cwd));
    }
  }
  return [...found.values()];
}

async function expand(pattern: string, cwd: string): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const options = { cwd, dot: true, expandDirectories: false, absolute: isAbsolute(pattern), ignore: NEVER_SEARCHED };
  return (await glob(withSlashes(pattern), options)).sort();
}

function unmatched(pattern: string): PlanFile {
  const read = (): never => {
    throw new InputError(`No file matches this pattern. Check it, and that an earlier step runs ${MAKE_ONE}.`);
  };
  return { label: pattern, name: pattern, read };
}

function planFile(label: string, cwd: string): PlanFile {
  const path = resolve(cwd, label);
  const fromRoot = relative(repositoryRoot(dirname(path)) ?? cwd, path);
  const outside = fromRoot === "" || fromRoot.split(sep)[0] === "..";
  const read = (): string => {
    try {
      return readFileSync(path, "utf8");
    } catch (error) {
      throw explained(error);
    }
  };
  return { label, name: withSlashes(outside ? path : fromRoot), read };
}

export function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

async function readStdin({ stdin }: Workspace): Promise<string> {
  if (!stdin) throw new InputError(`An action has no standard input. Name the file that ${MAKE_ONE} writes.`);
  try {
    const chunks: Uint8Array[] = [];
    for await (const chunk of stdin()) chunks.push(chunk);
    return Buffer.concat(chunks).toString("utf8");
  } catch (error) {
    throw explained(error);
  }
}

function explained(error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) return error;
  return new InputError(CAUSES[code] ?? `The file could not be read (${code}). Check the path and its permissions.`);
}
