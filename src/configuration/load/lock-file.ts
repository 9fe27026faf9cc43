import { join } from "node:path";
import { textIn, type Block } from "../../hcl/hcl.ts";
import { parseHcl } from "../../hcl/parse/body.ts";
import type { Files } from "./files.ts";
import { parseIfAble } from "./text.ts";

export const LOCK_FILE = ".terraform.lock.hcl";

/** The release of each provider in a lock file, by its source address. */
function releasesIn({ blocks }: Block): Map<string, string> {
  return new Map(
    blocks.flatMap(({ labels: [address = ""], attributes }) => {
      const version = textIn(attributes.get("version"));
      return version === undefined ? [] : [[address, version]];
    }),
  );
}

/** Undefined if the folder's lock file cannot be read. */
export function readLockFile(files: Files, folder: string): Map<string, string> | undefined {
  return parseIfAble(files, join(folder, LOCK_FILE), (text) =>
    releasesIn(parseHcl({ path: LOCK_FILE, inRepository: false, text })),
  );
}
