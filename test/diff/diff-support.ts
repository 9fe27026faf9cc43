import { diff } from "../../src/diff/diff.ts";
import { parseJsonDocument } from "../../src/plan/json.ts";
import { formatPath } from "../../src/plan/path.ts";

const guide = {
  keys: () => [(element) => element?.name],
  open({ before, after }) {
    const sides = { before: parseJsonDocument(before), after: parseJsonDocument(after) };
    return sides.before && sides.after && { format: "json", ...sides };
  },
};
export const found = (before, after) =>
  diff({ x: before }, { x: after }, guide).map(({ kind, path }) => `${kind} ${formatPath(path)}`);
