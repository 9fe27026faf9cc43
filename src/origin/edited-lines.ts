import { join } from "node:path";
import { cached, once } from "../common/collections.ts";
import { causeOf } from "../configuration/load/failure.ts";
import type { Files } from "../configuration/load/files.ts";
import type { SourceFile, Span } from "../hcl/hcl.ts";
import { editOf } from "./edited-files.ts";

/** Finds the line to point at. Values decide whether there is an edit, and text only where it is. */

const MAX_HEADING = 400;

const linesOf = (text: string): string[] => text.split("\n").map((line) => line.replace(/\s+/g, "").replace(/,$/, ""));
const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{N}_][\p{L}\p{N}_.-]*/gu) ?? [];
const pairsOf = (lines: readonly string[]): string[] =>
  lines.map((line, index) => `${lines[index - 1] ?? ""}\n${line}`);

/** For each line, the less indented ones that it stands under. Many blocks have the same `enabled = true`. */
function headingsOf(text: string): string[] {
  const open: { readonly indent: number; readonly heading: string }[] = [];
  return text.split("\n").map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return "";
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const heading = open.at(-1)?.heading ?? "";
    open.push({ indent, heading: `${heading}\n${line.replace(/\s+/g, "")}`.slice(-MAX_HEADING) });
    return heading;
  });
}

/** For each line: `new` if the base lacks it there, and `moved` if it follows another line there, as after a removal. */
type Marks = readonly { readonly text: string; readonly mark: "new" | "moved" | undefined }[];

interface Edits {
  readonly first: number | undefined;
  readonly byWord: () => ReadonlyMap<string, number>;
}

export class EditedLines {
  readonly #files = new Map<string, Marks>();
  readonly #reformatted = new Map<string, boolean>();
  readonly #spans = new WeakMap<Span, Edits>();

  constructor(
    private readonly base: Files,
    private readonly repositoryRoot: string,
  ) {}

  #marksOf({ path, text, inRepository }: SourceFile): Marks {
    return cached(this.#files, path, () => {
      let old: string;
      try {
        old = inRepository ? new TextDecoder().decode(this.base.read(join(this.repositoryRoot, path))) : text;
      } catch (error) {
        causeOf(error);
        return [];
      }
      if (old === text) return [];
      const [before, after, texts] = [linesOf(old), linesOf(text), text.split("\n")];
      const [lines, pairs] = [new Set(before), new Set(pairsOf(before))];
      const [oldHeadings, headings] = [headingsOf(old), headingsOf(text)];
      const [blocks, placed] = [
        new Set(oldHeadings),
        new Set(before.map((line, at) => `${oldHeadings[at] ?? ""}\n${line}`)),
      ];
      const isNew = after.map((line, at) => {
        const heading = headings[at] ?? "";
        return !lines.has(line) || (heading !== "" && blocks.has(heading) && !placed.has(`${heading}\n${line}`));
      });
      return pairsOf(after).map((pair, index) => {
        const mark = isNew[index] ? "new" : pairs.has(pair) || isNew[index - 1] ? undefined : "moved";
        return { text: texts[index] ?? "", mark };
      });
    });
  }

  #editsIn(span: Span): Edits {
    return cached(this.#spans, span, () => {
      const lines = this.#marksOf(span.file)
        .slice(span.line - 1, span.endLine)
        .map(({ text, mark }, index) => ({ text, mark, line: span.line + index }))
        .filter(({ mark, line }) => mark === "new" || (mark === "moved" && line > span.line));
      const byWord = once(
        () => new Map(lines.toReversed().flatMap(({ text, line }) => wordsOf(text).map((word) => [word, line]))),
      );
      return { first: (lines.find(({ mark }) => mark === "new") ?? lines[0])?.line, byWord };
    });
  }

  isReformatted({ path, inRepository }: SourceFile): boolean {
    const find = (): boolean => editOf(this.base, join(this.repositoryRoot, path)) === "whitespace";
    return inRepository && cached(this.#reformatted, path, find);
  }

  isEdited(span: Span): boolean {
    return this.#editsIn(span).first !== undefined;
  }

  /** Of some edited places, the one that has a word of the new value, and its line. Otherwise it is the first. */
  choose<T extends { readonly span: Span }>(places: readonly T[], value: string): T | undefined {
    const words = wordsOf(value.slice(0, 1000)).flatMap((word) => [word, ...word.split(/[._-]/)]);
    const at = (place: T, line: number | undefined): T[] =>
      line === undefined ? [] : [{ ...place, span: { file: place.span.file, line, endLine: line } }];
    const named = words.flatMap((word) => places.flatMap((one) => at(one, this.#editsIn(one.span).byWord().get(word))));
    return named[0] ?? places.flatMap((one) => at(one, this.#editsIn(one.span).first))[0];
  }
}
