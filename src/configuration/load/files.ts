/** A file system: the disk, a commit laid over the checkout, or the folder that Terragrunt makes. Paths are absolute. */
export interface Files {
  /** Undefined if there is no such file. Throws Refused if it is too large or cannot be read. */
  read(path: string): Uint8Array | undefined;
  /** What a folder holds. It is empty if there is no such folder. */
  list(folder: string): readonly FolderEntry[];
  /** The path with its links followed. */
  realPath(path: string): string;
}

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
}
