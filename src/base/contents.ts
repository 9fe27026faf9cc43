import { existsSync, statSync } from "node:fs";
import { posix } from "node:path";
import { cached, unique } from "../common/collections.ts";
import { diskFiles, MAX_FILE_BYTES } from "../configuration/load/disk.ts";
import { Refused } from "../configuration/load/failure.ts";
import { LOCK_FILE } from "../configuration/load/lock-file.ts";
import type { Conversion } from "./git.ts";
import type { Objects } from "./objects.ts";
import { foldersAround, type Sides } from "./sides.ts";
import { isBlobOf } from "./tree.ts";

const BILLION = 1_000_000_000n;

/** Latin-1 has one character for each byte. */
const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString("latin1");
const bytesOf = (text: string): Buffer => Buffer.from(text, "latin1");
const withoutCr = (bytes: Uint8Array): Buffer => bytesOf(textOf(bytes).replaceAll("\r\n", "\n"));
const isCheckoutOf = (sha: string | undefined, own: Uint8Array): boolean =>
  isBlobOf(sha, own) || isBlobOf(sha, withoutCr(own));

function fromDisk(path: string): Uint8Array | Refused | undefined {
  try {
    return diskFiles.read(path);
  } catch (error) {
    if (error instanceof Refused) return error;
    throw error;
  }
}

/** The bytes of the base's files, as a checkout of the base would have them here. */
export class Contents {
  readonly #edited = new Map<string, string[]>();
  readonly #conversions = new Map<string, Conversion>();

  constructor(
    private readonly sides: Sides,
    private readonly objects: Objects,
    private readonly isJob: boolean,
  ) {}

  /** Whether a step of the job has changed a file that the pull request leaves alone. Both sides then have that step's. */
  isRewritten(path: string): boolean {
    const { sha, kind } = this.sides.base.get(path) ?? {};
    if (!this.isJob || kind !== "file" || this.sides.head.get(path)?.sha !== sha) return false;
    // `init -upgrade` rewrites the lock file, and the base's shows what the providers were.
    if (posix.basename(path) === LOCK_FILE) return false;
    const own = fromDisk(this.sides.absolute(path));
    if (own instanceof Refused || (own && isCheckoutOf(sha, own))) return false;
    const { isFiltered, hasIdent } = this.#conversionOf(path);
    return !isFiltered && !hasIdent;
  }

  /** `sha` is the hash of the base's file at this path. */
  read(path: string, sha: string): Uint8Array | undefined {
    const { sides } = this;
    const indexed = sides.head.get(path);
    const found = fromDisk(sides.absolute(path));
    if (found instanceof Refused && indexed?.sha === sha) throw found;
    // The plan was made without it, so the base's copy would make it look removed.
    if (indexed?.isSkipped && !existsSync(sides.absolute(path))) return undefined;
    const own = found instanceof Refused ? undefined : found;
    if (own && isBlobOf(sha, own)) return own;
    // Other line endings are the checkout's doing, unless they were committed.
    const gotCrlf = own !== undefined && textOf(own).includes("\r\n") && !isBlobOf(indexed?.sha, own);
    if (gotCrlf && isBlobOf(sha, withoutCr(own))) return own;
    if (this.isRewritten(path)) return own;

    const { isFiltered, hasIdent } = this.#conversionOf(path);
    if (isFiltered && own && indexed?.sha === sha && this.#isUntouched(path)) return own;
    if (isFiltered || this.#wasFiltered(path)) throw new Refused("unreadable");
    const stored = this.objects.blob(sha, () =>
      this.#editedBeside(path).flatMap((one) => sides.base.get(one)?.sha ?? []),
    );
    if (stored.length > MAX_FILE_BYTES) throw new Refused("too-large");
    const text = hasIdent ? textOf(stored).replaceAll("$Id$", () => `$Id: ${sha} $`) : textOf(stored);
    return bytesOf(gotCrlf && !/[\r\0]/.test(text) ? text.replaceAll("\n", "\r\n") : text);
  }

  /** The files beside this one that differ from the base's, staged or not. They are asked for together. */
  #editedBeside(path: string): string[] {
    const isEdited = (one: string): boolean => {
      const [sha, own] = [this.sides.base.get(one)?.sha, fromDisk(this.sides.absolute(one))];
      if (sha !== this.sides.head.get(one)?.sha) return true;
      return own instanceof Uint8Array && !isCheckoutOf(sha, own);
    };
    const kind = `${posix.dirname(path)}/${posix.extname(path)}`;
    return cached(this.#edited, kind, () => this.sides.beside(path).filter(isEdited));
  }

  #conversionOf(path: string): Conversion {
    if (!this.#conversions.has(path)) {
      const paths = unique([path, ...this.#editedBeside(path)]);
      for (const [one, found] of this.objects.asking((git) => git.conversions(paths)))
        this.#conversions.set(one, found);
    }
    return this.#conversions.get(path) ?? { isFiltered: true, hasIdent: false };
  }

  /** Git tells only today's attributes. If the change takes a filter away, any file below may have been under it. */
  #wasFiltered(path: string): boolean {
    return [...foldersAround(path), "."].some((folder) => {
      const file = posix.join(folder, ".gitattributes");
      const old = this.sides.base.get(file);
      if (old === undefined || old.sha === this.sides.head.get(file)?.sha) return false;
      const own = fromDisk(this.sides.absolute(file));
      const kept = own instanceof Uint8Array ? textOf(own).split(/\r?\n/) : [];
      const lines = textOf(this.objects.blob(old.sha)).split(/\r?\n/);
      return lines.some((line) => /^[^#].*\s(filter|working-tree-encoding)=/.test(line) && !kept.includes(line));
    });
  }

  /** As git tells it, by size and time. To compare the content, the filter would have to run. */
  #isUntouched(path: string): boolean {
    const stamp = this.objects.asking((git) => git.stampOf(path));
    const { size, mtimeNs } = statSync(this.sides.absolute(path), { bigint: true });
    if (stamp?.size !== size || stamp.seconds !== mtimeNs / BILLION) return false;
    // Some builds of git keep whole seconds.
    return stamp.nanoseconds === 0n || stamp.nanoseconds === mtimeNs % BILLION;
  }
}
