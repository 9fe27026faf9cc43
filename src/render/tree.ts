import type { ChangeReport, DifferenceReport } from "../report/schema.ts";
import type { Node } from "./cascade.ts";
import { actionOf, nameOf } from "./words.ts";

/** Deeper levels are indented no further, or a chain's drawing would grow with the square of its length. */
const DEEPEST_INDENT = 10;
const LONGEST_REPEAT = 200;
/** A comment shows about a hundred columns of a code block before it scrolls. */
const LONGEST_DETAIL = 90;

interface Visit {
  readonly node: Node;
  readonly indent: string;
  readonly depth: number;
  readonly last: boolean;
}

/** The differences that explain a change: those that force its replacement, or else all of them. */
export function causesOf(change: ChangeReport): DifferenceReport[] {
  const forcing = change.differences.filter((difference) => difference.forcesReplacement);
  return forcing.length > 0 ? forcing : change.differences;
}

function label({ address, change, parents, children }: Node): string {
  const root = parents.length === 0 && children.length > 0 ? "  ← root cause" : "";
  return (change ? `${nameOf(change)}  (${actionOf(change)})` : address) + root;
}

function details(change: ChangeReport): string[] {
  return causesOf(change).flatMap(({ path, before, after, verdict }) => {
    const tag = verdict === change.verdict ? "" : `  (${verdict})`;
    if (before === undefined && after === undefined) return [path + tag];
    const detail = `${path}: ${before ?? "?"} → ${after ?? "?"}${tag}`;
    return detail.length <= LONGEST_DETAIL
      ? [detail]
      : [`${path}:${tag}`, `    ${before ?? "?"}`, `  → ${after ?? "?"}`];
  });
}

/** Draws each change once, under the first parent that reaches it. Other parents point back to it. */
export function drawTree(nodes: readonly Node[]): string[] {
  const lines: string[] = [];
  const drawn = new Set<Node>();
  // A cycle has no root, so every node gets a turn after the roots.
  for (const root of [...nodes.filter((node) => node.parents.length === 0), ...nodes]) {
    if (drawn.has(root)) continue;
    const stack: Visit[] = [{ node: root, indent: "", depth: 0, last: true }];
    for (let visit = stack.pop(); visit; visit = stack.pop()) {
      const { node, indent, depth, last } = visit;
      const branch = depth === 0 ? "" : indent + (last ? "└─ " : "├─ ");
      if (drawn.has(node)) {
        const cut = node.address.length > LONGEST_REPEAT ? "…" : "";
        lines.push(`${branch}${node.address.slice(0, LONGEST_REPEAT)}${cut}  (see above)`);
        continue;
      }
      drawn.add(node);
      lines.push(branch + label(node));
      const below = depth === 0 || depth > DEEPEST_INDENT ? indent : indent + (last ? "   " : "│  ");
      const stem = below + (node.children.length > 0 ? "│    " : "     ");
      for (const detail of node.change ? details(node.change) : []) lines.push(stem + detail);
      for (const [index, child] of node.children.toReversed().entries()) {
        stack.push({ node: child, indent: below, depth: depth + 1, last: index === 0 });
      }
    }
  }
  return lines;
}
