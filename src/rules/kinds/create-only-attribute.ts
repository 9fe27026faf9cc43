import type { FactKind } from "../../catalog/fact.ts";
import { RULE } from "../../messages/rules.ts";
import { isEmpty, isZero } from "../../plan/value.ts";
import { isDefault, takesDefault } from "./null-vs-default.ts";
import { isInState } from "../migration.ts";
import { defineRule, type Opinion } from "../rule.ts";
import { becomesUnset, inDocument, placesAbove, wasUnset, type Site } from "../site.ts";

const SEED =
  /(^|_)(snapshot|restore|restored|clone|copy|seed|recover|recovery|point_in_time|import|create_mode|(source|from)_(\w+_)?(image|ami|disk|vol|volume|db|database|cluster|instance|server|resource|template|uri|region)|backup_(id|name|arn))(_|$)/;
/** A schedule or a limit for snapshots is no source to create from. */
const SETTING =
  /(^|_)(window|retention|limit|schedule|policy|enabled|final|tags|ranges?|cidrs?|ports?|prefix(es)?|address(es)?)(_|$)/;

const PROBABLY_DROPPED: Opinion = { strength: "likely", reason: RULE.probablyCreateOnly, final: true };

const STORED_DEFAULT: Opinion = { strength: "unlikely", reason: RULE.importedDefault, final: true };

const hasFact = (site: Site, kind: FactKind): boolean =>
  [site, ...placesAbove(site)].some((place) => place.facts.has(kind));

function dropped(site: Site): Opinion | undefined {
  if (hasFact(site, "seed")) return { strength: "proven", reason: RULE.createOnly };
  if (!site.forces) return undefined;
  const soundsLikeSeed = [site, ...placesAbove(site)].some(({ name }) => SEED.test(name) && !SETTING.test(name));
  return soundsLikeSeed || hasFact(site, "create-only") ? PROBABLY_DROPPED : undefined;
}

export const createOnlyAttribute = defineRule({
  id: "create-only-attribute",
  inLiteral: () => true,
  forSecrets: true,
  compare(site) {
    if (inDocument(site)) return undefined;
    if (!isZero(site.before) && (becomesUnset(site) || site.after === "")) return dropped(site);
    if (
      !isZero(site.before) &&
      site.forces &&
      takesDefault(site) &&
      (hasFact(site, "seed") || hasFact(site, "create-only"))
    )
      return PROBABLY_DROPPED;
    if (site.forces && hasFact(site, "create-only") && !isZero(site.before) && isDefault(site, site.before) === true)
      return STORED_DEFAULT;
    if (isEmpty(site.after) || !(wasUnset(site) || site.before === false)) return undefined;
    if (site.forces && wasUnset(site) && isInState(site))
      return { strength: "likely", reason: RULE.elsewhereInState, final: true };
    if (!hasFact(site, "create-only") || (!site.forces && site.before !== null)) return undefined;
    return { strength: hasFact(site, "seed") || site.subject.isSecret(site) ? "unlikely" : "likely", final: true };
  },
});
