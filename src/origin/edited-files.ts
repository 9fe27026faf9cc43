import { resolve, sep } from "node:path";
import type { Base } from "../base/base.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { diskFiles } from "../configuration/load/disk.ts";
import { Refused } from "../configuration/load/failure.ts";
import type { Files } from "../configuration/load/files.ts";
import { unlessRefused } from "../configuration/load/text.ts";
import { typeOf } from "../plan/address.ts";

/** The arguments by which a data source names the files that it reads. */
const PATH_ARGUMENTS = new Map([
  ["local_file", ["filename"]],
  ["local_sensitive_file", ["filename"]],
  ["archive_file", ["source_file", "source_dir"]],
]);

/** `whitespace` includes line endings and a byte order mark. A file that a side cannot read shows no edit. */
export function editOf(base: Files, path: string): "none" | "whitespace" | "content" {
  const [old, fresh] = [base, diskFiles].map((files) => unlessRefused(() => files.read(path)));
  if (old instanceof Refused || fresh instanceof Refused) return "none";
  if (old === undefined || fresh === undefined) return old === fresh ? "none" : "content";
  if (Buffer.compare(old, fresh) === 0) return "none";
  const printed = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replace(/\s+/g, "");
  return printed(old) === printed(fresh) ? "whitespace" : "content";
}

/** A file that a data source reads and the pull request edits, by its name in a report. */
export function editedFileOf(evaluation: Evaluation, address: string, base: Base): string | undefined {
  const { tree } = evaluation;
  const tops = (PATH_ARGUMENTS.get(typeOf(address)) ?? []).flatMap((name) => {
    const given = evaluation.argument(address, name);
    return given.kind === "string" ? resolve(tree.root.folder ?? tree.repositoryRoot, given.value) : [];
  });
  const isRead = (path: string): boolean => tops.some((top) => (path + sep).startsWith(top + sep));
  const found = tops.length > 0 && base.paths().find((path) => isRead(path) && editOf(base.files, path) !== "none");
  return found ? tree.fileAt(found).path : undefined;
}
