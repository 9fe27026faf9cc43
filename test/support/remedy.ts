import { join } from "node:path";
import { examineFile, planText, replace } from "./plan.ts";
import { folderWith } from "./process.ts";

/** A replacement that one attribute forces. */
export const forced = (address, name, before, after, more = {}) =>
  replace(address, { [name]: before }, { [name]: after }, [name], more);

/** The remedies of one kind, over all of a report's changes. */
export const remediesOf = (report, kind) =>
  report.changes.flatMap(({ remedies }) => remedies.filter((remedy) => remedy.kind === kind));

/** The report on a plan that lies beside these files. */
export function reportBeside(files, changes, more = {}) {
  const root = folderWith({ ...files, "plan.json": planText(changes, more) });
  return examineFile(join(root, "plan.json"), root);
}
