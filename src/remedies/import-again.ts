import type { Finding } from "../judge/finding.ts";
import { sentences } from "../messages/message.ts";
import { DOUBT, REMEDY } from "../messages/remedies.ts";
import { placeNamed, placesAbove } from "../rules/site.ts";
import { adviceFor, attributesOf, type FixCandidate } from "./causes.ts";
import { isLeftBlank, leavesDeprecated } from "./misleading-state.ts";
import type { FindRemedies } from "./remedy.ts";

/** An import reads the live object afresh, which does not help with what the service never reports. */
function isReadByImport(finding: Finding): boolean {
  const { site, verdict } = finding;
  if (verdict !== "spurious" || placeNamed(site.subject, "").facts.has("state-only")) return false;
  if ([site, ...placesAbove(site)].some(({ facts }) => facts.has("create-only") || facts.has("seed"))) return false;
  return isLeftBlank(finding) || leavesDeprecated(finding);
}

const isFixable = ({ resource, causes }: FixCandidate): boolean =>
  resource.action === "replace" &&
  !resource.importing &&
  resource.deposed === undefined &&
  causes.every(isReadByImport);

/** Have Terraform forget the object and read it again, where the state has it in an old or an incomplete form. */
export const importAgain: FindRemedies = ({ lookup }, candidates) =>
  candidates.flatMap(({ address, all }) => {
    const fixable = all.filter(isFixable);
    const [first] = fixable;
    if (first === undefined) return [];
    const causes = fixable.flatMap((one) => one.causes);
    const { tool } = lookup.source;
    const commands = { pull: `${tool} state pull`, remove: `${tool} state rm`, add: `${tool} import` };
    return {
      kind: "import-again",
      doubt: DOUBT.byHand,
      fixes: fixable.map(({ resource }) => resource),
      summary: sentences(
        adviceFor(causes).importAgain({ block: address, names: attributesOf(causes) }),
        causes.some(isLeftBlank) && REMEDY.upgradeBeforeImport,
        REMEDY.importSteps({ ...commands, address: first.resource.address }),
        fixable.length > 1 && REMEDY.importOthers,
        REMEDY.importLoses,
      ),
    };
  });
