import { posix } from "node:path";
import { dependingOn } from "../expressions/errors.ts";
import { setOf } from "../values/sets.ts";
import { bool, NULL, opaque, provenanceOf, string, traced, type HclValue } from "../values/value.ts";
import { define, invalid, spendOnText, structural, undecided, Undecided } from "./define.ts";
import type { BuiltIn, Call, Family, Parameter } from "./define.ts";
import { fromUtf8, toBase64 } from "./encoding.ts";
import { globToRegex, splitGlob } from "./glob.ts";
import { DIGESTS } from "./hashes.ts";
import { known, onText, STRING, TEXT, VALUE } from "./parameters.ts";
import { compile } from "./regex.ts";
import { render } from "./templates.ts";

const ARGUMENT: Parameter<HclValue> = { ...VALUE, allowsUnknown: "whole" };

const refused = (path: string): never => undecided({ cause: "file", name: path });

/**
 * A function whose first argument is a path. Where it gives up, the result equals no other value: the same call may
 * find other files on the base.
 */
function onPath(
  more: readonly Parameter<HclValue>[],
  run: (path: string, rest: HclValue[], call: Call) => HclValue,
): BuiltIn {
  return structural(
    define<[HclValue, ...HclValue[]]>([ARGUMENT, ...more], ([path, ...rest], call) => {
      try {
        return traced(run(TEXT.read(known(path)), rest, call), path.from);
      } catch (error) {
        if (!(error instanceof Undecided)) throw error;
        return traced(opaque(error.gap ?? { cause: "function", name: call.name }), ...call.given.map(provenanceOf));
      }
    }),
  );
}

function onFile(
  more: readonly Parameter<HclValue>[],
  run: (bytes: Uint8Array | "missing", rest: HclValue[], call: Call) => HclValue,
): BuiltIn {
  return onPath(more, (path, rest, call) => {
    const files = call.scope.files ?? refused(path);
    const bytes = files.read(path);
    if (bytes === "refused") return refused(path);
    // A failure depends on the file too, and `try` may turn it into a value.
    return files.traced(
      dependingOn(
        () => files.traced(NULL, path).from,
        () => run(bytes, rest, call),
      ),
      path,
    );
  });
}

function contentOf(bytes: Uint8Array | "missing", { scope }: Call): Uint8Array {
  if (bytes === "missing") invalid();
  spendOnText(scope, bytes.length);
  return bytes;
}

const textOf = (bytes: Uint8Array): string => fromUtf8(bytes) ?? invalid();
const onContent = (change: (bytes: Uint8Array) => string): BuiltIn =>
  onFile([], (bytes, _, call) => string(change(contentOf(bytes, call))));

function fileset(path: string, pattern: HclValue, { scope }: Call): HclValue {
  const { fixed, rest } = splitGlob(path, TEXT.read(known(pattern)));
  const folder = posix.join(path, fixed);
  const files = scope.files ?? refused(folder);
  const all = files.walk(folder);
  if (all === "refused") return refused(folder);
  scope.spend(all.length);
  const regex = compile(
    globToRegex(rest),
    all.reduce((sum, { length }) => sum + length, 0),
    scope,
  );
  // A start this deep keeps the working directory out of the relative paths.
  const start = posix.join("/*".repeat(path.length + fixed.length + 1), path);
  const found = all
    .filter((one) => regex.matches(one))
    .map((one) => posix.relative(start, posix.join(start, fixed, one)));
  return files.traced(traced(setOf(found.map(string), STRING), pattern.from), folder);
}

/** Go's form, which has no slash at the end. */
const cleaned = (path: string): string => posix.normalize(path).replace(/(?<=.)\/$/s, "");

export const FILES: Family = {
  ...Object.fromEntries(Object.entries(DIGESTS).map(([name, hash]) => [`file${name}`, onContent(hash)])),
  abspath: onText((path) => (path.startsWith("/") ? cleaned(path) : undecided())),
  basename: onText((path) => (path === "" ? "." : posix.basename(path) || "/")),
  dirname: onText((path) => cleaned(path.slice(0, path.lastIndexOf("/") + 1))),
  file: onContent(textOf),
  filebase64: onContent(toBase64),
  fileexists: onFile([], (bytes) => bool(bytes !== "missing")),
  fileset: onPath([ARGUMENT], (path, [pattern = invalid()], call) => fileset(path, pattern, call)),
  pathexpand: onText((path) => (path.startsWith("~") ? undecided() : path)),
  templatefile: onFile([ARGUMENT], (bytes, [names = invalid()], call) =>
    render(textOf(contentOf(bytes, call)), names, call),
  ),
};
