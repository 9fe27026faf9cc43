import { unique } from "../common/collections.ts";
import { code, codeList } from "../messages/prose.ts";
import { attributesOf, findReplaced } from "./causes.ts";
import { BY_HAND, type FindRemedies } from "./remedy.ts";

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
      doubt: BY_HAND,
      mends: changeable.map(({ resource }) => resource),
      summary: `To keep ${code(address)}, change ${codeList(attributesOf(causes))} outside Terraform with ${codeList(commands)}, which works in place. Check in the service's docs that it allows these two values. Keep the new configuration, and plan again once the change is done.`,
    };
  });
