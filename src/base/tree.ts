import { createHash } from "node:crypto";

export interface Entry {
  /** The hash of its content, or of a submodule's commit. */
  readonly sha: string;
  readonly kind: "file" | "link" | "submodule";
}

/** The files of a commit or of the index, by their paths from the repository's root. */
export type Tree = ReadonlyMap<string, Entry>;

export function entryOf(mode: string, sha: string): Entry {
  return { sha, kind: mode === "120000" ? "link" : mode === "160000" ? "submodule" : "file" };
}

export function isBlobOf(sha: string | undefined, bytes: Uint8Array): boolean {
  if (sha === undefined) return false;
  const hash = createHash(sha.length > 40 ? "sha256" : "sha1");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === sha;
}
