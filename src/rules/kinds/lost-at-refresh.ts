import { RULE } from "../../messages/rules.ts";
import { equal, isEmpty } from "../../plan/value.ts";
import { isUuid } from "../forms.ts";
import { defineRule, type Opinion } from "../rule.ts";
import { bothTexts, wasUnset, type Site } from "../site.ts";

/** What a provider stores where the service gives no value: a mask, a word, or a message in place of an id. */
function isPlaceholder(before: string, after: string): boolean {
  if (
    /\*\*\*|^(xxxx+|[<([]?(unknown|n\/a|hidden|redacted|masked|sensitive|not[ _-]?(set|found|available))[>)\]]?)$/i.test(
      before,
    )
  )
    return !after.includes("***");
  return /^[A-Za-z]+( [\w-]+){2,}$/.test(before) && isUuid(after);
}

/** The plan does not show what the state held before this refresh, or an earlier one. */
function withoutHistory(site: Site): Opinion | undefined {
  const [before, after] = bothTexts(site) ?? [];
  if (before !== undefined && after !== undefined && isPlaceholder(before, after))
    return {
      // In an update it may as well be a new password, which must be seen.
      strength: site.forces ? "likely" : "unlikely",
      reason: RULE.placeholder,
      final: true,
    };
  return site.forces && site.kind === "value" && site.facts.has("overridden")
    ? { strength: "unlikely", reason: RULE.overridden, final: true }
    : undefined;
}

export const lostAtRefresh = defineRule({
  id: "lost-at-refresh",
  inLiteral: () => true,
  forSecrets: true,
  compare(site) {
    if (isEmpty(site.after)) return undefined;
    const stored = site.subject.stored(site.path);
    if (
      stored === undefined &&
      !site.forces &&
      site.kind === "value" &&
      wasUnset(site) &&
      site.facts.has("always-present")
    ) {
      return { strength: "likely", reason: RULE.notStored, final: true };
    }
    if (!equal(stored, site.after)) return withoutHistory(site);
    if (wasUnset(site) && site.facts.has("always-present")) return "proven";
    if (!site.forces) return undefined;
    // What cannot be updated in place can hardly have been removed from the live object either.
    if (wasUnset(site)) return "likely";
    return { strength: "unlikely", reason: RULE.refreshed };
  },
});
