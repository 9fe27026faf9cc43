import { unzipSync } from "fflate";
import { InputError } from "../../errors.ts";
import type { StateVersion } from "../../terraform-cli/folders.ts";
import { workspaceIn } from "./workspace.ts";
import { BINARY } from "../../messages/input.ts";

export type Tool = "terraform" | "tofu";

/** What a binary plan says of where it comes from. */
export interface Archive {
  readonly writer: Tool | undefined;
  /** Its copy of the configuration, by the paths under `tfconfig/` that the zip gives them. */
  readonly snapshot?: ReadonlyMap<string, Uint8Array> | undefined;
  /** The root module's files, by name. */
  readonly rootFiles: ReadonlyMap<string, Uint8Array>;
  version(): string | undefined;
  workspace(): string | undefined;
  stateVersion(): StateVersion | undefined;
}

const LOCK_FILE = ".terraform.lock.hcl";
const SNAPSHOT = "tfconfig/";
const ROOT_MODULE = `${SNAPSHOT}m-/`;
/** What a zip says of its own sizes bounds what is unpacked. Past this, its files are done without. */
const MAX_BYTES = 256 * 1024 * 1024;
const MIN_ENTRY_BYTES = 46;

function unzip(zip: Uint8Array, isWanted: (name: string) => boolean): { names: string[]; files: Map<string, Buffer> } {
  const names: string[] = [];
  let total = 0;
  try {
    const files = unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        if (names.push(name) * MIN_ENTRY_BYTES > zip.length) throw new RangeError("It lists more than it holds.");
        return isWanted(name) && (total += originalSize) <= MAX_BYTES;
      },
    });
    const kept = total <= MAX_BYTES ? Object.entries(files) : [];
    return { names, files: new Map(kept.map(([name, bytes]) => [name, Buffer.from(bytes)])) };
  } catch {
    throw new InputError(BINARY.cutOff);
  }
}

function only(terraform: boolean, tofu: boolean): Tool | undefined {
  if (terraform === tofu) return undefined;
  return tofu ? "tofu" : "terraform";
}

/** Either tool can use the other's registry, so the addresses count only where the lock file names no tool. */
function writerOf(lockFile: Buffer | undefined, others: () => Buffer[]): Tool | undefined {
  const named = only(lockFile?.includes('"terraform init"') ?? false, lockFile?.includes('"tofu init"') ?? false);
  if (named) return named;
  const files = [...(lockFile ? [lockFile] : []), ...others()];
  const mentions = (text: string): boolean => files.some((file) => file.includes(text));
  return only(mentions('"registry.terraform.io/'), mentions('"registry.opentofu.org/'));
}

/** Throws InputError if the zip is not whole, or is no plan. */
export function readArchive(zip: Uint8Array): Archive {
  const { names, files } = unzip(zip, (name) => name === LOCK_FILE || name.startsWith(SNAPSHOT));
  // An artifact's zip often holds a file called tfplan too.
  if (!names.includes("tfplan") || !names.includes("tfstate")) throw new InputError(BINARY.otherZip);
  // The plan and the state are large, and only wanted where the lock file is silent or `show` fails.
  const read = (...wanted: string[]): Buffer[] => [...unzip(zip, (name) => wanted.includes(name)).files.values()];
  const inRoot = [...files].filter(([name]) => name.startsWith(ROOT_MODULE));
  return {
    writer: writerOf(files.get(LOCK_FILE), () => read("tfplan", "tfstate")),
    snapshot: new Map([...files].filter(([name]) => name.startsWith(SNAPSHOT))),
    rootFiles: new Map(inRoot.map(([name, bytes]) => [name.slice(ROOT_MODULE.length), bytes])),
    workspace: () => workspaceIn(read("tfplan")[0]),
    stateVersion: () => {
      const head = read("tfstate")[0]?.toString("utf8", 0, 1024) ?? "";
      const [, serial, lineage] = /"serial":\s*(\d+),\s*"lineage":\s*"([^"\\]+)"/.exec(head) ?? [];
      return lineage === undefined ? undefined : { lineage, serial: Number(serial) };
    },
    version: () =>
      /"terraform_version":\s*"(\d+\.\d+\.\d+[\w.-]{0,24})"/.exec(
        read("tfstate")[0]?.toString("latin1", 0, 256) ?? "",
      )?.[1],
  };
}
