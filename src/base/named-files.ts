import { matchesStars } from "../catalog/pattern.ts";
import { unique } from "../collections.ts";
import { attributesWithin, expressionsWithin, type Expr, type Span } from "../hcl/hcl.ts";
import type { SourceModule } from "../configuration/load/module.ts";
import { isPath, pathPattern, READS_FILE, type Folders } from "../configuration/load/paths.ts";
import type { Checkout } from "./checkout.ts";

/** What became of a file that the source names: a template, a policy, a function's code. */
export type FileState = "same" | "generated" | Span;

/** A pattern that matches more is not compared. */
const MOST_MATCHES = 5000;
/** Only so many are fetched for their first edited line. */
const MOST_LOCATED = 30;

function pathsIn({ files }: SourceModule): Expr[] {
  const attributes = [...files.values()].filter(({ file }) => /file|path\./.test(file.text)).flatMap(attributesWithin);
  return attributes
    .flatMap(({ expression }) => [...expressionsWithin(expression)])
    .flatMap((expr) =>
      expr.kind === "call" && READS_FILE.test(expr.name) ? (expr.parts[0] ?? []) : isPath(expr) ? expr : [],
    );
}

function firstEditedLine(head = "", base = ""): number {
  const old = base.split(/\r?\n/);
  const lines = head.split(/\r?\n/);
  return (
    Math.max(
      lines.findIndex((line, index) => line !== old[index]),
      0,
    ) + 1
  );
}

/** For each pattern in the modules' source, the files that it matches. A folder stands for all that is in it. */
export async function loadNamedFiles(
  checkout: Checkout,
  modules: readonly (readonly [SourceModule, Folders])[],
): Promise<Map<string, ReadonlyMap<string, FileState>>> {
  const patterns = unique(
    modules.flatMap(([module, folders]) => pathsIn(module).map((expr) => pathPattern(expr, folders))),
  );
  const matches = new Map<string, string[]>();
  for (const pattern of patterns.filter((one) => one !== "*" && !one.startsWith("../"))) {
    const isFile = !pattern.includes("*") && checkout.head(pattern) !== undefined;
    const inside = pattern === "." ? "*" : `${pattern}/*`;
    const found = isFile
      ? [pattern]
      : checkout.paths().filter((path) => matchesStars(pattern, path) || matchesStars(inside, path));
    if (found.length <= MOST_MATCHES) matches.set(pattern, found);
  }
  const states = new Map(
    unique([...matches.values()].flat()).map((path): [string, FileState] => {
      const edited = { file: { path, inRepository: checkout.head(path) !== undefined, text: "" }, line: 1, endLine: 1 };
      return [path, checkout.isGenerated(path) ? "generated" : checkout.isSame(path) ? "same" : edited];
    }),
  );
  const named = patterns.filter((path) => typeof states.get(path) === "object").slice(0, MOST_LOCATED);
  for (const { path, head, base } of await checkout.texts(named)) {
    const line = firstEditedLine(head, base);
    states.set(path, head === base ? "same" : { file: { path, inRepository: true, text: "" }, line, endLine: line });
  }
  return new Map(
    [...matches].map(([pattern, paths]) => [pattern, new Map(paths.map((path) => [path, states.get(path) ?? "same"]))]),
  );
}
