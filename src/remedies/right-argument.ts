import { DOUBT, EDIT } from "../messages/remedies.ts";
import { rightArgument } from "../rules/migration.ts";
import { findReplaced } from "./causes.ts";
import type { FindRemedies } from "./remedy.ts";

/** Move values to the argument that is meant for them. */
export const useRightArgument: FindRemedies = (judged) =>
  findReplaced(judged).flatMap(({ address, all }) => {
    const misplaced = all.filter(({ causes }) => causes.every(({ site }) => rightArgument(site) !== undefined));
    const site = misplaced[0]?.causes[0]?.site;
    if (site === undefined || misplaced[0] === undefined) return [];
    const [wrong, right] = [String(site.path[0]), rightArgument(site) ?? ""];
    const block = judged.lookup.block(misplaced[0].resource.address);
    return {
      kind: "edit-config",
      doubt: DOUBT.byHand,
      fixes: misplaced.map(({ resource }) => resource),
      summary: EDIT.rightArgument({ block: address, wrong, right }),
      span: block?.attributes.get(wrong) ?? block,
    };
  });
