import { InputError } from "../errors.ts";
import { drain } from "./bytes.ts";
import { withoutCacheCopies } from "./cache-copies.ts";
import { cachedPlans, readOne } from "./cached-plans.ts";
import { localDisk, type Disk } from "./disk.ts";
import { absolutePath, expand, isGlob, nameOf, withSlashes } from "./paths.ts";
import { INPUT } from "../messages/input.ts";
import type { Message } from "../messages/message.ts";

export { repositoryRoot } from "./paths.ts";

/** A plan that was asked for. One that is not there is still listed, and fails when it is read. */
export interface PlanFile {
  /** What the user would call it, for errors. */
  readonly label: string;
  /** Its path from the repository root, so that it is the same wherever the command is run from. */
  readonly name: string;
  /** Undefined for standard input. */
  readonly path?: string;
  /** Nothing is at its path, or nothing matches its glob. */
  readonly absent: boolean;
  /** Throws InputError. */
  read(): Promise<Buffer>;
}

export interface Workspace {
  readonly cwd: string;
  /** Where the CI put the repository. Plans are named from here if it has no `.git`. */
  readonly checkout?: string | undefined;
  readonly disk?: Disk;
  readonly stdin?: () => AsyncIterable<Buffer>;
}

const CAUSES: Partial<Record<string, Message>> = {
  ENOENT: INPUT.noFile,
  ENOTDIR: INPUT.noFile,
  EISDIR: INPUT.folder,
  EACCES: INPUT.denied,
};

/** The plans that paths, globs and "-" stand for, each once, in the order given. */
export async function findPlanFiles(patterns: readonly string[], workspace: Workspace): Promise<PlanFile[]> {
  const { cwd, checkout = cwd, disk = localDisk } = workspace;
  const found = new Map<string, PlanFile>();
  const add = async (label: string, inCache: readonly string[] = []): Promise<void> => {
    const own = absolutePath(cwd, label, disk);
    const cached = inCache.map((match) => disk.path.resolve(cwd, match));
    const path = [own, ...cached].find((one) => disk.exists(one)) ?? own;
    const name = await nameOf(own, [checkout, cwd], disk);
    const read = (): Promise<Buffer> => readOne(own, cached, cwd, disk).catch(explain);
    found.set(path, { label, path, name, absent: !disk.exists(path), read });
  };
  for (const pattern of patterns) {
    if (pattern === "-") {
      found.set(pattern, { label: "stdin", name: "stdin", absent: false, read: () => readStdin(workspace) });
    } else if (!isGlob(pattern) || disk.exists(disk.path.resolve(cwd, pattern))) {
      await add(pattern, (await cachedPlans(pattern, cwd, disk)).get(disk.path.normalize(pattern)));
    } else {
      const all = await expand(pattern, cwd, disk);
      const matches = await withoutCacheCopies(all, cwd, disk);
      const matched = new Set(all);
      const cached = new Map(
        [...(await cachedPlans(pattern, cwd, disk))].filter(([, files]) => !files.some((file) => matched.has(file))),
      );
      if (matches.length + cached.size === 0) found.set(pattern, unmatched(pattern, disk));
      for (const match of new Set([...matches, ...cached.keys()])) await add(match, cached.get(match));
    }
  }
  return [...found.values()];
}

function unmatched(pattern: string, disk: Disk): PlanFile {
  const read = (): never => {
    throw new InputError(INPUT.noMatch);
  };
  return { label: pattern, name: withSlashes(pattern, disk), absent: true, read };
}

async function readStdin({ stdin }: Workspace): Promise<Buffer> {
  if (!stdin) throw new InputError(INPUT.noStdin);
  return drain(stdin()).catch(explain);
}

function explain(error: unknown): never {
  if (error instanceof InputError) throw error;
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) throw error;
  throw new InputError(CAUSES[code] ?? INPUT.unread({ cause: code }));
}
