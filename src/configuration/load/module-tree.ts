import type { Span } from "../../hcl/hcl.ts";
import type { HclValue } from "../../hcl/values/value.ts";
import type { Files } from "./files.ts";
import type { Reading } from "./module.ts";

/** One module of a configuration. */
export interface LoadedModule extends Reading {
  /** Its address without keys. The root's is "". */
  readonly address: string;
  /** Where Terraform reads it, as an absolute path. Undefined if it was not found. */
  readonly folder: string | undefined;
  /** `init` or Terragrunt fetched it, so the only release at hand is the one that was planned. */
  readonly isDownloaded: boolean;
}

/** What Terragrunt hands to Terraform for one unit. */
export interface Unit {
  /** The folder of its `terragrunt.hcl`. In a stack, it is the one that the unit is copied from. */
  readonly folder: string;
  /** An object, with those of the included files merged in, or one unknown value. */
  readonly inputs: HclValue;
  /** One of them, which may be known where `inputs` is not. Undefined if it is not set. */
  input(name: string): HclValue | undefined;
  /** The `source` of its `terraform` block, or null. */
  readonly source: HclValue;
  /** The absolute paths of the var-files that its `extra_arguments` name, the one that wins last. */
  readonly varFiles: readonly string[];
}

/** A root module and those that it calls, each read when it is first asked for. */
export interface ModuleTree {
  /** What Terraform sees when it runs in the root's folder. */
  readonly files: Files;
  readonly repositoryRoot: string;
  readonly root: LoadedModule;
  readonly unit?: Unit | undefined;
  /** The module of a call. `source` is the value of its argument, or undefined if that is not known. */
  call(parent: LoadedModule, name: string, source: string | undefined): LoadedModule;
  /** Whether an expression may read a path: it lies in the repository or in one of the plan's modules. */
  mayRead(path: string): boolean;
  /** How a report names the file at an absolute path. */
  fileAt(path: string): Omit<Span["file"], "text">;
}
