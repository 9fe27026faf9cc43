import type { Attribute, Block, SourceFile } from "./hcl.ts";
import { parseHcl } from "./parse/body.ts";

/** The two alignments that `terraform fmt` makes, and that an edit of one argument can upset for its neighbours. */

type Column = (line: string, attribute: Attribute) => [lead: string, rest: string] | undefined;

/** A value that opens a bracket stands apart, and a here-document does not. */
const sign: Column = (line, { line: first, endLine }) => {
  const [, lead, rest] = /^([ \t]*[\w-]+) *(=.*)$/s.exec(line) ?? [];
  return lead !== undefined && rest !== undefined && (first === endLine || /^= *<</.test(rest))
    ? [lead, rest]
    : undefined;
};

const comment: Column = (line, { range, line: first, endLine }) => {
  if (range === undefined || first !== endLine) return undefined;
  const end = range.end - range.file.text.lastIndexOf("\n", range.start) - 1;
  return /^ *(#|\/\/)/.test(line.slice(end)) ? [line.slice(0, end), line.slice(end).trimStart()] : undefined;
};

function alignedBy(column: Column, file: SourceFile): string {
  const lines = file.text.split("\n");
  const visit = ({ attributes, blocks }: Block): void => {
    const runs: { index: number; lead: string; rest: string }[][] = [];
    let last = -1;
    for (const attribute of attributes.values()) {
      const [lead, rest] = column(lines[attribute.line - 1] ?? "", attribute) ?? [];
      if (lead === undefined || rest === undefined) continue;
      if (attribute.line !== last + 1) runs.push([]);
      runs.at(-1)?.push({ index: attribute.line - 1, lead, rest });
      last = attribute.endLine;
    }
    for (const run of runs) {
      const width = run.reduce((max, { lead }) => Math.max(max, Array.from(lead).length), 0);
      for (const { index, lead, rest } of run)
        lines[index] = lead + " ".repeat(width - Array.from(lead).length + 1) + rest;
    }
    blocks.forEach(visit);
  };
  visit(parseHcl(file));
  return lines.join("\n");
}

/** An edited text, aligned in each way in which the file was. */
export function realigned(file: SourceFile, edited: string): string {
  return [sign, comment].reduce(
    (text, column) => (alignedBy(column, file) === file.text ? alignedBy(column, { ...file, text }) : text),
    edited,
  );
}
