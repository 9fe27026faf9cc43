import { setFlagsFromString } from "node:v8";
import grammar from "@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm?packed";
import { Language, Parser, type Node } from "web-tree-sitter";
import runtime from "web-tree-sitter/web-tree-sitter.wasm?packed";
import { once } from "../collections.ts";
import { partsOf, readExpression } from "./hcl-expression.ts";
import type { Attribute, Block, Expr, SourceFile, Span } from "./syntax.ts";

/** Reads a file into one block without a type. An attribute with a syntax error is opaque, and the rest still counts. */
export type ParseHcl = (text: string, file: SourceFile) => Block;

/** Recovering from an error can take the parser long, and the source is only ever an aid. */
const MOST_MILLISECONDS = 10_000;

const STEPS_BEFORE_OPTIMISING = 1_000_000_000;

function spanOf(node: Node, file: SourceFile): Span {
  return { file, line: node.startPosition.row + 1, endLine: node.endPosition.row + 1 };
}

function readAttributes(members: readonly Node[], file: SourceFile): Map<string, Attribute> {
  const attributes = new Map<string, Attribute>();
  for (const [index, node] of members.entries()) {
    if (node.type !== "attribute") continue;
    const [name, , value] = partsOf(node);
    // The parser ends an attribute where it stops understanding it, and makes an error of the rest of the line.
    const next = members[index + 1];
    const isCut = next?.isError === true && next.startPosition.row === node.endPosition.row;
    const expression: Expr = value && !node.hasError && !isCut ? readExpression(value) : { kind: "opaque", parts: [] };
    attributes.set(name?.text ?? "", { ...spanOf(node, file), expression });
  }
  return attributes;
}

function readBlock(node: Node, file: SourceFile): Block {
  const nodes = partsOf(node);
  const [type = "", ...labels] = nodes
    .filter((part) => part.type === "identifier" || part.type === "string_lit")
    .map(({ text }) => text.trim().replaceAll('"', ""));
  const members = nodes.flatMap((part) => (part.type === "body" ? partsOf(part) : part.isError ? [part] : []));
  return {
    ...spanOf(node, file),
    type,
    labels,
    attributes: readAttributes(members, file),
    blocks: members.filter((member) => member.type === "block").map((member) => readBlock(member, file)),
  };
}

export const loadHclParser = once(async (): Promise<ParseHcl> => {
  // V8 would start to optimise the lexer within the first few lines, and Node waits for that before it exits.
  setFlagsFromString(`--wasm-tiering-budget=${STEPS_BEFORE_OPTIMISING}`);
  await Parser.init({ wasmBinary: runtime() });
  const parser = new Parser().setLanguage(await Language.load(grammar()));
  return (text, file) => {
    const deadline = Date.now() + MOST_MILLISECONDS;
    // The grammar takes an exponent only after a fraction, and loses the next line with its error.
    const mended = text.replace(/^([ \t]*[\w-]+[ \t]*=[ \t]*-?\d+)(e[+-]?\d+[ \t\r]*)$/gim, "$1.0$2");
    parser.reset();
    const tree = parser.parse(mended, null, { progressCallback: () => Date.now() > deadline });
    if (tree === null) throw new RangeError("The file took too long to parse.");
    try {
      return readBlock(tree.rootNode, file);
    } finally {
      tree.delete();
    }
  };
});
