import { localDisk, type Disk } from "./disk.ts";

const GLOB = /[*?[{(]/;
const PLAIN_NAME = /^\.?\w[\w.-]*$/;

export function isGlob(pattern: string): boolean {
  return GLOB.test(pattern);
}

/** Only on Windows is a backslash a separator. Elsewhere it is part of a name, or a glob's escape. */
export function withSlashes(path: string, disk: Disk): string {
  return path.replaceAll(disk.path.sep, "/");
}

/** Windows finds a file in any letter case. Its name, and so its fingerprints, must not depend on the one typed. */
export function absolutePath(cwd: string, given: string, disk: Disk): string {
  const path = disk.path.resolve(cwd, given);
  if (disk.path.sep === "/" || !disk.exists(path)) return path;
  const real = disk.realPath(path).split(disk.path.sep).reverse();
  const steps = path.split(disk.path.sep).reverse();
  const spelled = steps.map((step, index) => (real[index]?.toLowerCase() === step.toLowerCase() ? real[index] : step));
  return spelled.reverse().join(disk.path.sep);
}

/** The files that a glob matches. Its drive and its first folders are taken as they are, even `Program Files (x86)`. */
export async function expand(pattern: string, cwd: string, disk: Disk): Promise<string[]> {
  const { root } = disk.path.parse(pattern);
  const steps = withSlashes(pattern.slice(root.length), disk).split("/");
  let folder = disk.path.resolve(cwd, root);
  let taken = 0;
  for (const step of steps.slice(0, -1)) {
    const inner = disk.path.join(folder, step);
    if (step.includes("*")) break;
    if (!disk.exists(inner)) {
      if (PLAIN_NAME.test(step)) return [];
      break;
    }
    folder = inner;
    taken++;
  }
  const matches = await disk.glob(steps.slice(taken).join("/"), folder);
  return matches.sort().map((match) => disk.path.join(root, ...steps.slice(0, taken), match));
}

export function repositoryRoot(folder: string, disk: Disk = localDisk): string | undefined {
  if (disk.exists(disk.path.join(folder, ".git"))) return folder;
  const parent = disk.path.dirname(folder);
  return parent === folder ? undefined : repositoryRoot(parent, disk);
}

/** In a submodule, `.git` is a file that points into the `modules` folder of the repository around it. */
async function isSubmodule(root: string, disk: Disk): Promise<boolean> {
  const link = await disk.read(disk.path.join(root, ".git")).then(String, () => "");
  return /^gitdir: .*[/\\]modules[/\\]/.test(link);
}

/** A submodule's plan is named from the repository around it, or each would be `plan.json`. */
async function outermostRoot(folder: string, disk: Disk): Promise<string | undefined> {
  const root = repositoryRoot(folder, disk);
  if (root === undefined || disk.path.dirname(root) === root || !(await isSubmodule(root, disk))) return root;
  return (await outermostRoot(disk.path.dirname(root), disk)) ?? root;
}

/** A file's path from its repository's root, else from the first of `bases` that holds it, else in full. */
export async function nameOf(path: string, bases: readonly string[], disk: Disk): Promise<string> {
  const root = await outermostRoot(disk.path.dirname(path), disk);
  const inside = (name: string): boolean =>
    name !== "" && name.split(disk.path.sep)[0] !== ".." && !disk.path.isAbsolute(name);
  const name = (root === undefined ? bases : [root]).map((base) => disk.path.relative(base, path)).find(inside);
  return withSlashes(name ?? path, disk);
}
