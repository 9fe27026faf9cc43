import { cached } from "../../common/collections.ts";
import type { Block } from "../../hcl/hcl.ts";
import type { FileAccess } from "../../hcl/scope.ts";
import { fileAccess } from "../file-access.ts";
import type { Files } from "../load/files.ts";
import { parseFile } from "../load/module.ts";
import { liesIn, nameOf, type FileName } from "../load/naming.ts";
import { existsIn, parseIfAble } from "../load/text.ts";
import { Places } from "../places.ts";

export const UNIT_FILE = "terragrunt.hcl";

/** What the Terragrunt files of one unit share while they are evaluated in one commit. */
export class Reader {
  readonly places = new Places();
  readonly #parsed = new Map<string, { block: Block | undefined }>();
  readonly #access = new Map<string, FileAccess>();
  readonly has: (path: string) => boolean;

  constructor(
    readonly files: Files,
    readonly repositoryRoot: string,
    /** Takes every environment variable to be unset, to see what the defaults give. */
    readonly usesDefaults = false,
    readonly fileAt = (path: string): FileName => nameOf(path, repositoryRoot, repositoryRoot),
  ) {
    this.has = existsIn(files);
  }

  readonly mayRead = (path: string): boolean => liesIn(this.files, [this.repositoryRoot], path);

  /** Undefined if it is not there, or may not or cannot be read. */
  parsed(path: string): Block | undefined {
    const parse = (text: string): Block => parseFile({ ...this.fileAt(path), text });
    return cached(this.#parsed, path, () => ({
      block: this.mayRead(path) ? parseIfAble(this.files, path, parse) : undefined,
    })).block;
  }

  accessFrom(folder: string): FileAccess {
    return cached(this.#access, folder, () => fileAccess(this, folder));
  }
}
