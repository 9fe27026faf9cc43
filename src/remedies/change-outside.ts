import { unique } from "../common/collections.ts";
import { DOUBT, REMEDY } from "../messages/remedies.ts";
import { attributesOf, findReplaced } from "./causes.ts";
import type { FindRemedies } from "./remedy.ts";

/** Make an edit through the service, where that keeps the object and the provider would replace it. */
export const changeOutside: FindRemedies = (judged) =>
  findReplaced(judged).flatMap(({ address, all }) => {
    const changeable = all.filter(({ causes }) =>
      causes.every(({ site, verdict }) => verdict === "real" && site.facts.has("changeable")),
    );
    const causes = changeable.flatMap((one) => one.causes);
    if (causes.length === 0) return [];
    const commands = unique(causes.flatMap(({ site }) => site.facts.text("changeable") ?? []));
    return {
      kind: "change-outside",
      doubt: DOUBT.byHand,
      fixes: changeable.map(({ resource }) => resource),
      summary: REMEDY.changeOutside({ block: address, names: attributesOf(causes), commands }),
    };
  });
