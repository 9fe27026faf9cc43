import { basename, join } from "node:path";
import { diskFiles } from "../configuration/load/disk.ts";
import { causeOf } from "../configuration/load/failure.ts";
import type { Files } from "../configuration/load/files.ts";
import { parseFile } from "../configuration/load/module.ts";
import { isConfigFile } from "../terraform-cli/folders.ts";

const DECLARED_ONCE = new Set(["resource", "data", "module", "variable", "output"]);

const mayNotRepeat = (name: string): boolean => isConfigFile(name) && !/(^|_)override\.(tf|tofu)(\.json)?$/.test(name);
/** OpenTofu reads `x.tofu` in place of `x.tf`, so the two may declare the same. */
const stemOf = (name: string): string => name.replace(/\.(tf|tofu)(\.json)?$/, "");

/** None for a file that cannot be read or parsed, which whoever loads it will report. */
function declaredIn(files: Files, path: string): string[] {
  try {
    const text = new TextDecoder().decode(files.read(path));
    return parseFile({ path, inRepository: true, text }).blocks.flatMap(({ type, labels, attributes }) => {
      if (type === "locals") return [...attributes.keys()].map((name) => `local.${name}`);
      return DECLARED_ONCE.has(type) ? [type, ...labels].join(".") : [];
    });
  } catch (error) {
    causeOf(error);
    return [];
  }
}

/**
 * Whether a file that git does not track declares what one of the base's files beside it does. Terraform refuses that,
 * so the base cannot have had the file: someone has moved blocks into it, and not added it yet.
 */
export function repeatsBase(path: string, base: Files, namesAtBase: Iterable<string>): boolean {
  const name = basename(path);
  if (!mayNotRepeat(name)) return false;
  const others = [...namesAtBase].filter((one) => mayNotRepeat(one) && stemOf(one) !== stemOf(name));
  const own = new Set(others.length > 0 ? declaredIn(diskFiles, path) : []);
  return own.size > 0 && others.some((one) => declaredIn(base, join(path, "..", one)).some((key) => own.has(key)));
}
