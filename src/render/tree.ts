import { number } from "../messages/prose.ts";
import type { ChangeReport, DifferenceReport } from "../report/schema.ts";
import type { Node } from "./cascade.ts";
import { actionOf, MAX_TOLD_APART, nameOf } from "./words.ts";

/** Deeper levels are indented no further, or a chain's drawing would grow with the square of its length. */
const DEEPEST_INDENT = 10;
const MAX_REPEAT_LENGTH = 200;
/** A comment shows about a hundred columns of a code block before it scrolls. */
const MAX_DETAIL_LENGTH = 90;

interface Visit {
  /** A node, or the number of its siblings that are not drawn. */
  readonly node: Node | number;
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
  if (change?.renamedFrom !== undefined) return `${nameOf(change)}  (${actionOf(change)})  ← its new address`;
  const followed = children.some((child) => child.change?.renamedFrom === undefined);
  const root = parents.length === 0 && followed ? "  ← root cause" : "";
  return (change ? `${nameOf(change)}  (${actionOf(change)})` : address) + root;
}

function details(change: ChangeReport): string[] {
  return causesOf(change).flatMap(({ path: exact, label: path = exact, before, after, verdict, lines }) => {
    const tag = verdict === change.verdict ? "" : `  (${verdict})`;
    if (lines) return [`${path}:${tag}`, ...lines.map((text) => `  ${text}`)];
    if (before === undefined && after === undefined) return [path + tag];
    const detail = `${path}: ${before ?? "?"} → ${after ?? "?"}${tag}`;
    return detail.length <= MAX_DETAIL_LENGTH
      ? [detail]
      : [`${path}:${tag}`, `    ${before ?? "?"}`, `  → ${after ?? "?"}`];
  });
}

/** Of a crowd of followers, the first few stand for all. */
function toDraw(children: readonly Node[]): (Node | number)[] {
  const drawn = MAX_TOLD_APART - 2;
  return children.length > MAX_TOLD_APART ? [...children.slice(0, drawn), children.length - drawn] : [...children];
}

function withDescendants(nodes: readonly Node[]): Set<Node> {
  const found = new Set(nodes);
  for (const node of found) for (const child of node.children) found.add(child);
  return found;
}

/** Draws each change once, under the first parent that reaches it. Other parents point back to it. */
export function drawTree(nodes: readonly Node[]): { lines: string[]; drawn: ReadonlySet<Node> } {
  const lines: string[] = [];
  const drawn = new Set<Node>();
  const roots = nodes.filter((node) => node.parents.length === 0);
  const rooted = withDescendants(roots);
  // A cycle has no root, so each of its nodes gets a turn after the roots.
  for (const root of [...roots, ...nodes.filter((node) => !rooted.has(node))]) {
    if (drawn.has(root)) continue;
    const stack: Visit[] = [{ node: root, indent: "", depth: 0, last: true }];
    for (let visit = stack.pop(); visit; visit = stack.pop()) {
      const { node, indent, depth, last } = visit;
      const branch = depth === 0 ? "" : indent + (last ? "└─ " : "├─ ");
      if (typeof node === "number") {
        lines.push(`${branch}… and ${number(node)} more`);
        continue;
      }
      if (drawn.has(node)) {
        const cut = node.address.length > MAX_REPEAT_LENGTH ? "…" : "";
        lines.push(`${branch}${node.address.slice(0, MAX_REPEAT_LENGTH)}${cut}  (see above)`);
        continue;
      }
      drawn.add(node);
      lines.push(branch + label(node));
      const below = depth === 0 || depth > DEEPEST_INDENT ? indent : indent + (last ? "   " : "│  ");
      const stem = below + (node.children.length > 0 ? "│    " : "     ");
      for (const detail of node.change ? details(node.change) : []) lines.push(stem + detail);
      for (const [index, child] of toDraw(node.children).toReversed().entries()) {
        stack.push({ node: child, indent: below, depth: depth + 1, last: index === 0 });
      }
    }
  }
  return { lines, drawn };
}
