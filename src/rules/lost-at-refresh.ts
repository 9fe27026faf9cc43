import { equal, isEmpty } from "../plan/value.ts";
import { defineRule } from "./rule.ts";
import { wasUnset } from "./site.ts";

export const lostAtRefresh = defineRule({
  id: "lost-at-refresh",
  summary: "The provider lost this value when it refreshed the state, and the plan puts the same value back.",
  mattersWhen: "Someone removed the setting from the live object.",
  forSecrets: true,
  compare(site) {
    if (isEmpty(site.after) || !equal(site.subject.stored(site.path), site.after)) return undefined;
    if (wasUnset(site) && site.facts.has("always-present")) return "proven";
    if (!site.forces) return undefined;
    // What cannot be updated in place can hardly have been removed from the live object either.
    if (wasUnset(site)) return "likely";
    return {
      standing: "unlikely",
      reason:
        "The configuration did not change: the refresh brought another value, and the plan puts the old one back. Check whether the object was changed outside Terraform, or the service only writes the value differently.",
    };
  },
});
