import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { cached, groupBy, once, unique } from "../collections.ts";
import { readIfAble } from "../configuration/load/file.ts";
import type { Entry, Tree } from "./tree.ts";

interface BaseTree {
  readonly entries: Tree;
  read(shas: readonly string[]): Promise<string[]>;
}

/** One file on both sides. */
export interface Texts {
  readonly path: string;
  readonly head: string | undefined;
  readonly base: string | undefined;
}

const MOST_LINKS = 8;

function isBlobOf(sha: string, text: string): boolean {
  const hash = createHash(sha.length > 40 ? "sha256" : "sha1");
  return (
    hash
      .update(`blob ${Buffer.byteLength(text)}\0`)
      .update(text)
      .digest("hex") === sha
  );
}

/** The checkout beside its base. A file that is the same on both sides is never fetched. */
export class Checkout {
  readonly #blobs = new Map<string, string>();
  readonly #folders = new Map<string, string>();
  readonly #texts = new Map<string, string | null>();

  constructor(
    readonly root: string,
    readonly tree: BaseTree,
    /** What git tracks in the checkout, if it can tell. */
    private readonly tracked: ReadonlyMap<string, string> | undefined,
  ) {}

  readonly #byFolder = once(() => groupBy(this.paths(), (path) => posix.dirname(path)));
  readonly paths = once(() => unique([...this.tree.entries.keys(), ...(this.tracked?.keys() ?? [])]));
  readonly #submodules = once(() => [...this.tree.entries].filter(([, { kind }]) => kind === "submodule"));

  /** The files of a folder, on either side. */
  pathsIn(folder: string): readonly string[] {
    return this.#byFolder().get(folder) ?? [];
  }

  /** A folder's path with its links followed, as git knows it. */
  realFolder(folder: string): string {
    return cached(this.#folders, folder, () => {
      const path = join(this.root, folder);
      return existsSync(path)
        ? relative(realpathSync(this.root), realpathSync(path)).split(sep).join("/") || "."
        : folder;
    });
  }

  /** Whether a folder lies in a submodule that is at the same commit on both sides. Undefined outside any. */
  isSameSubmodule(folder: string): boolean | undefined {
    const [path, entry] = this.#submodules().find(([own]) => `${folder}/`.startsWith(`${own}/`)) ?? [];
    return path === undefined ? undefined : this.tracked?.get(path) === entry?.sha;
  }

  /** A file that neither side has in git was made by the job, so it is no part of the pull request. */
  isGenerated(path: string): boolean {
    const real = posix.join(this.realFolder(posix.dirname(path)), posix.basename(path));
    return this.tracked?.has(real) === false && !this.tree.entries.has(real);
  }

  head(path: string): string | undefined {
    return cached(this.#texts, path, () => readIfAble(join(this.root, path), String) ?? null) ?? undefined;
  }

  /** By the hash alone. Git may have checked the file out with other line endings, and a binary file is no text. */
  isSame(path: string, entry = this.tree.entries.get(path)): boolean {
    const text = this.head(path);
    if (text === undefined || text.includes("\ufffd") || entry?.kind === "link")
      return this.tracked?.get(path) === entry?.sha;
    return entry !== undefined && [text, text.replaceAll("\r\n", "\n")].some((one) => isBlobOf(entry.sha, one));
  }

  async #fetch(entries: readonly (Entry | undefined)[]): Promise<void> {
    const shas = unique(entries.flatMap((entry) => (entry && !this.#blobs.has(entry.sha) ? entry.sha : [])));
    const texts = shas.length > 0 ? await this.tree.read(shas) : [];
    for (const [index, sha] of shas.entries()) this.#blobs.set(sha, texts[index] ?? "");
  }

  /** The base's file at a path, through any links. */
  async #entryAt(path: string, links = 0): Promise<Entry | undefined> {
    const entry = this.tree.entries.get(path);
    if (entry?.kind !== "link") return entry?.kind === "file" ? entry : undefined;
    await this.#fetch([entry]);
    const target = posix.join(posix.dirname(path), this.#blobs.get(entry.sha) ?? "");
    return links < MOST_LINKS ? this.#entryAt(target, links + 1) : undefined;
  }

  async texts(paths: readonly string[]): Promise<Texts[]> {
    const entries: (Entry | undefined)[] = [];
    for (const path of paths) entries.push(await this.#entryAt(path));
    const files = paths.map((path, index) => {
      const [head, entry] = [this.head(path), entries[index]];
      return { path, head, entry, isSame: head !== undefined && entry !== undefined && this.isSame(path, entry) };
    });
    await this.#fetch(files.map(({ entry, isSame }) => (isSame ? undefined : entry)));
    return files.map(({ path, head, entry, isSame }) => ({
      path,
      head,
      base: isSame ? head : entry && this.#blobs.get(entry.sha),
    }));
  }
}
