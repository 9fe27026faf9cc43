import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { stepsWithin } from "../common/paths.ts";
import { InputError } from "../errors.ts";
import { FIX_ERROR } from "../messages/fix.ts";
import type { Patched } from "../remedies/patch.ts";
import { onDisk, writeNew } from "./disk.ts";
import { hunksOf, signedLines } from "./hunks.ts";

/** A file to write, with its links followed. */
export interface Target {
  readonly path: string;
  /** From the repository's root. */
  readonly name: string;
  readonly before: string;
  readonly after: string;
}

export function targetOf(root: string, { file, text }: Patched): Target {
  const path = realpathSync(join(root, file.path));
  const steps = stepsWithin(realpathSync(root), path);
  if (!steps || steps.some((step) => /^\.(git|terraform|terragrunt-cache)$/.test(step)))
    throw new InputError(FIX_ERROR.linkOutside({ file: file.path }));
  if (!readFileSync(path).equals(Buffer.from(file.text))) throw new InputError(FIX_ERROR.notUtf8({ file: file.path }));
  return { path, name: steps.join("/"), before: file.text, after: text };
}

/** What `git apply` takes. It has less context where more would show a secret. */
export function patchOf({ name, before, after }: Target, holdsSecret: (line: string) => boolean): string {
  const signed = signedLines(before, after);
  const patches = [3, 2, 1].map((context) => `--- a/${name}\n+++ b/${name}\n${hunksOf(signed, context)}`);
  const text = patches.find((one) => !one.split("\n").some(holdsSecret));
  if (text === undefined) throw new InputError(FIX_ERROR.secretInPatch({ file: name }));
  return `diff --git a/${name} b/${name}\n${text}`;
}

/** Terraform reads no file whose name starts with a dot. */
const beside = ({ path }: Target, version: "new" | "old"): string =>
  join(dirname(path), `.${basename(path)}.plansift-${version}`);

/** Both versions of every file are on the disk before any is replaced, so neither writing nor putting back needs room. */
export class Staged {
  readonly #written: Target[] = [];

  constructor(private readonly targets: readonly Target[]) {}

  prepare(): void {
    this.discard();
    for (const target of this.targets) {
      const { mode } = statSync(target.path);
      for (const [version, text] of [
        ["new", target.after],
        ["old", target.before],
      ] as const) {
        writeNew(beside(target, version), text, mode);
        chmodSync(beside(target, version), mode);
      }
    }
  }

  write(): void {
    const changed = this.targets.find(({ path, before }) => readFileSync(path, "utf8") !== before);
    if (changed) throw new InputError(FIX_ERROR.justChanged({ file: changed.name }));
    for (const target of this.targets) {
      onDisk(target.name, () => {
        renameSync(beside(target, "new"), target.path);
      });
      this.#written.push(target);
    }
  }

  /** Gives the number of files that it restored. */
  restore(): number {
    const written = this.#written.splice(0);
    for (const target of written) renameSync(beside(target, "old"), target.path);
    return written.length;
  }

  discard(): void {
    for (const target of this.targets)
      for (const version of ["new", "old"] as const) rmSync(beside(target, version), { force: true });
  }
}
