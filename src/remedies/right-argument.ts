import { code } from "../messages/prose.ts";
import { rightArgument } from "../rules/migration.ts";
import { findReplaced } from "./causes.ts";
import { BY_HAND, type FindRemedies } from "./remedy.ts";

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
      doubt: BY_HAND,
      mends: misplaced.map(({ resource }) => resource),
      summary: `In ${code(address)}, move the ids from ${code(wrong)} to ${code(right)}, and leave out ${code(wrong)}. The provider reads ids back only into ${code(right)}, so every plan would replace the resource again.`,
      span: block?.attributes.get(wrong) ?? block,
    };
  });
