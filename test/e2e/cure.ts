import { expect } from "vitest";
import { rootWith } from "./root.ts";

export const store = (name, body) => `resource "terraform_data" "${name}" {\n  ${body}\n}\n`;

/** A root module in which `applied` was applied, and `edited` then written over it. */
export async function rootAfter(dist, applied, edited, options = {}) {
  const root = await rootWith(dist, applied, options);
  await root.run("apply", "-auto-approve");
  for (const [file, text] of Object.entries(edited)) root.write(file, text);
  return root;
}

/** Puts the snippet in place of the one-line argument at the remedy's line, or into the block that starts there. */
export function paste(root, { location: { file, line }, snippet }) {
  const lines = root.read(file).split("\n");
  lines[line - 1] = lines[line - 1].endsWith("{") ? `${lines[line - 1]}\n${snippet}` : snippet;
  root.write(file, lines.join("\n"));
}

/** Applies the report's remedies of a kind, and expects the same objects, with no other actions than those `left`. */
export async function expectCure(root, kind, replaced, apply, left = {}) {
  const before = await root.plan();
  expect(Object.values(before.actions).filter((action) => action === "delete,create")).toHaveLength(replaced);
  const remedies = before.remedies(kind);
  // From the bottom up, so that each line is still where the report saw it.
  for (const remedy of remedies.toSorted((a, b) => b.location.line - a.location.line)) apply(root, remedy);
  const after = await root.plan();
  expect(after.actions).toEqual(left);
  expect(after.ids).toEqual(before.ids);
  return remedies;
}
