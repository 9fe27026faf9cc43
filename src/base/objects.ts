import { unique } from "../common/collections.ts";
import { InputError } from "../errors.ts";
import type { Git } from "./git.ts";
import type { Remote } from "./remote.ts";
import type { Tree } from "./tree.ts";
import { BASE } from "../messages/base.ts";
import { sentences } from "../messages/message.ts";

/** A guess at what is read next must not use up the forge's requests. */
const MAX_FETCHED_ALONG = 24;

/** Ends a piece of work early. It is no InputError, which a loader would take for an error of the file. */
class Interrupted extends Error {}

/** The base's trees and blobs: from git where the checkout holds them, and else from the forge. */
export class Objects {
  readonly #blobs = new Map<string, Buffer>();
  readonly #wanted = new Set<string>();
  #failure: InputError | undefined;
  #isInGit = true;

  constructor(
    private readonly git: Git,
    private readonly remote: Remote | undefined,
  ) {}

  async tree(commit: string): Promise<Tree> {
    try {
      return this.git.tree(commit);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!this.remote) throw new InputError(sentences(error.reason, BASE.fetch));
      this.#isInGit = false;
      return this.remote.tree(commit);
    }
  }

  /** Asks git in the middle of a piece of work, which fails as a whole if git does. */
  asking<T>(ask: (git: Git) => T): T {
    try {
      return ask(this.git);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.#failure = error;
      throw new Interrupted();
    }
  }

  #readFromGit(shas: readonly string[]): void {
    try {
      for (const [sha, bytes] of this.git.blobs(shas)) this.#blobs.set(sha, bytes);
    } catch (error) {
      // In a partial clone, git fails for a blob that it would have to fetch.
      if (!(error instanceof InputError)) throw error;
      if (!this.remote) throw new InputError(sentences(error.reason, BASE.partialClone));
      this.#isInGit = false;
    }
  }

  /** Only within `during`. `along` gives those that are likely to be read next. */
  blob(sha: string, along: () => readonly string[] = () => []): Buffer {
    const held = this.#blobs.get(sha);
    if (held) return held;
    const shas = unique([sha, ...along()]).filter((one) => !this.#blobs.has(one));
    if (this.#isInGit)
      this.asking(() => {
        this.#readFromGit(shas);
      });
    const read = this.#blobs.get(sha);
    if (read) return read;
    for (const one of shas.slice(0, MAX_FETCHED_ALONG + 1)) if (!this.#blobs.has(one)) this.#wanted.add(one);
    throw new Interrupted();
  }

  /** Runs `work` until it has had every blob that it reads. It does not matter whether `work` catches errors. */
  async during<T>(work: () => T): Promise<T> {
    for (;;) {
      this.#wanted.clear();
      this.#failure = undefined;
      try {
        const result = work();
        if (!this.#wasInterrupted()) return result;
      } catch (error) {
        if (!this.#wasInterrupted()) throw error;
      }
      await this.#fetchWanted();
    }
  }

  #wasInterrupted(): boolean {
    return this.#failure !== undefined || this.#wanted.size > 0;
  }

  async #fetchWanted(): Promise<void> {
    if (this.#failure) throw this.#failure;
    if (!this.remote) throw new InputError(BASE.partialClone);
    for (const [sha, bytes] of await this.remote.blobs([...this.#wanted])) this.#blobs.set(sha, bytes);
  }
}
