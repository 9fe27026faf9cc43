import { stripVTControlCharacters } from "node:util";

/** What a failed `show` complained of. Only version numbers are taken from its words, which may hold secrets. */
export type KnownError =
  | { readonly kind: "version"; readonly planned: string; readonly running: string }
  | { readonly kind: "init" | "damaged" | "no-engine" | "variable" };

const HEAD_BYTES = 1024 * 1024;
const VERSION = String.raw`\d{1,4}\.\d{1,4}\.\d{1,4}(?:-(?:alpha|beta|rc|dev)\d{0,10})?`;
const OTHER_VERSION = new RegExp(
  `was created by [A-Za-z ]{1,30} v?(${VERSION}), (?:but this is |which is newer than current v)(${VERSION})`,
);
const OWN_VERSION = new RegExp(`^(?:Terraform|OpenTofu) v(${VERSION})`, "m");

const SIGNS = [
  ["damaged", /zip: checksum error|flate: corrupt input/],
  ["no-engine", /executable file not found in/],
  ["variable", /No value for required variable/],
  ["init", /Plugin reinitialization required|Could not satisfy plugin requirements|Could not load plugin/],
  ["init", /unavailable provider|there is no package for|Required plugins are not installed/],
  ["init", /Inconsistent dependency lock file|does not match any of the checksums/],
  ["init", /Backend (re)?initialization required|Module not installed|run:? "?(terraform|tofu) init/i],
] as const;

const head = (output: Buffer): string => output.toString("latin1", 0, HEAD_BYTES);

/** The JSON in what `show` printed. A wrapper may put a line before it, and workflow commands that repeat it after. */
export function jsonIn(stdout: Buffer): Buffer | undefined {
  const start = head(stdout).search(/^\{/m);
  if (start < 0) return undefined;
  const end = stdout.indexOf("\n::", start);
  return stdout.subarray(start, end < 0 ? undefined : end);
}

/** Old releases and wrappers print errors on either stream, and all of them wrap and frame the lines. */
export function knownErrorIn(stdout: Buffer, stderr: string): KnownError | undefined {
  const text = stripVTControlCharacters(`${stderr}\n${head(stdout)}`).replace(/[\s│]+/g, " ");
  const [, planned, running] = OTHER_VERSION.exec(text) ?? [];
  if (planned !== undefined && running !== undefined) return { kind: "version", planned, running };
  const [kind] = SIGNS.find(([, sign]) => sign.test(text)) ?? [];
  return kind && { kind };
}

/** From the output of `terraform version`. */
export function versionIn(stdout: Buffer): string | undefined {
  return OWN_VERSION.exec(head(stdout))?.[1];
}
