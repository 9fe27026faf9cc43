import type { FactKind } from "../../catalog/fact.ts";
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

const DROPPED = "It only said what to create the object from, so dropping it changes nothing in the live object.";

const PROBABLY_DROPPED: Opinion = {
  standing: "likely",
  reason:
    "It seems to matter only when the object is created, so dropping it changes nothing. Check the provider's docs.",
  final: true,
};

const STORED_DEFAULT: Opinion = {
  standing: "unlikely",
  reason:
    "The service does not report this argument, so an import stores its default. Check how the live object was created.",
  final: true,
};

const hasFact = (site: Site, kind: FactKind): boolean =>
  [site, ...placesAbove(site)].some((place) => place.facts.has(kind));

function dropped(site: Site): Opinion | undefined {
  if (hasFact(site, "seed")) return { standing: "proven", reason: DROPPED };
  if (!site.forces) return undefined;
  const soundsLikeSeed = [site, ...placesAbove(site)].some(({ name }) => SEED.test(name) && !SETTING.test(name));
  return soundsLikeSeed || hasFact(site, "create-only") ? PROBABLY_DROPPED : undefined;
}

export const createOnlyAttribute = defineRule({
  id: "create-only-attribute",
  summary: "The service does not report this argument, so the state lacks it after an import.",
  mattersWhen: "The live object was created with another value, or the new value asks for a restore.",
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
    if (site.forces && wasUnset(site) && isInState(site)) {
      const reason =
        "The state lacks this argument, but shows the same value elsewhere. Check that the live object was created with it.";
      return { standing: "likely", reason, final: true };
    }
    if (!hasFact(site, "create-only") || (!site.forces && site.before !== null)) return undefined;
    return { standing: hasFact(site, "seed") || site.subject.isSecret(site) ? "unlikely" : "likely", final: true };
  },
});
