import type { Finding } from "../judge/finding.ts";
import { mention, say, sentences } from "../judge/words.ts";
import { code, codeList } from "../messages/prose.ts";
import { placeNamed, placesAbove } from "../rules/site.ts";
import { advise, attributesOf, type FixCandidate } from "./causes.ts";
import { isLeftBlank, leavesDeprecated } from "./ill-advised.ts";
import { BY_HAND, type FindRemedies } from "./remedy.ts";

/** An import reads the live object afresh, which does not help with what the service never reports. */
function isReadByImport(finding: Finding): boolean {
  const { site, verdict } = finding;
  if (verdict !== "spurious" || placeNamed(site.subject, "").facts.has("state-only")) return false;
  if ([site, ...placesAbove(site)].some(({ facts }) => facts.has("create-only") || facts.has("seed"))) return false;
  return isLeftBlank(finding) || leavesDeprecated(finding);
}

const isCured = ({ resource, causes }: FixCandidate): boolean =>
  resource.action === "replace" &&
  !resource.importing &&
  resource.deposed === undefined &&
  causes.every(isReadByImport);

/** Have Terraform forget the object and read it again, where the state has it in an old or an incomplete form. */
export const importAgain: FindRemedies = ({ lookup }, ailing) =>
  ailing.flatMap(({ address, all }) => {
    const cured = all.filter(isCured);
    const [first] = cured;
    if (first === undefined) return [];
    const causes = cured.flatMap((one) => one.causes);
    const command = (words: string): string => code(`${lookup.source.tool} ${words}`);
    const names = codeList(attributesOf(causes));
    return {
      kind: "import-again",
      doubt: BY_HAND,
      mends: cured.map(({ resource }) => resource),
      summary: sentences(
        advise(causes, `import ${code(address)} again, so that the provider reads ${names} afresh.`),
        causes.some(isLeftBlank)
          ? "If an import left the blank, upgrade the provider first, as the same release would leave it again."
          : undefined,
        "Look up the id to import by in the provider's docs, as its form may have changed.",
        say`Keep a copy from ${command("state pull")}, then run ${command("state rm")} and ${command("import")} for ${mention(first.resource)}, with no apply between them.`,
        cured.length > 1 ? "Do the same for each other instance that has this change." : undefined,
        "The live object stays, but the state loses what the service does not report, such as passwords.",
      ),
    };
  });
