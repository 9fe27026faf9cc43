import { child, children, keyOf } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import { bothTexts, type Place, type Site } from "../site.ts";

/** Names of lists that are read from first to last. */
const ORDERED = new RegExp(
  "(^|_)(args|arguments|argv|commands?|cmd|entry_?point|steps?|stages?|rules?|chain|pipeline|sort|sorting|order|ordered" +
    "|clustering|keys|key_schema|columns?|fields?|schema|paths|partitions?|dns|name_?servers|resolvers|priorit(y|ies)" +
    "|preferred|preferences?|precedence|fallback|failover|layers|ddl|statements|scripts?|inline|values|middlewares?" +
    "|transform(s|ations?)?|processors?|triggers|init_containers?|bootstrap|boot|search|cipher(s|_suites)|network_interfaces?" +
    "|choices|catch|retry|cases|match(es|ers)|routes|behaviors|handlers|filters|overlays|patches)(_|$)",
);
/** A list of identifiers, whatever they identify: `firewall_rule_ids`. */
const MEMBERS = /(^|_)(ids|arns|groups|tags|labels|zones|subnets|cidrs|cidr_blocks|scopes|roles|members|users|emails)$/;
const RANKS = [
  "priority",
  "order",
  "position",
  "sequence",
  "rule_number",
  "rule_no",
  "failover_priority",
  "lun",
  "device_index",
];

export function soundsOrdered({ name }: Place): boolean {
  return ORDERED.test(name) && (!MEMBERS.test(name) || /(^|_)(ordered|network_interface)_/.test(name));
}

/** Whether each element says for itself where it ranks. */
function carriesRank({ after }: Site): boolean {
  const elements = children(after);
  return RANKS.some((name) => {
    const ranks = elements.map((element) => child(element, name));
    return ranks.every((rank) => typeof rank === "number") && new Set(ranks).size === ranks.length;
  });
}

/** A set is sorted by its content, so it changes order only when an element is written differently. */
function isResortedSet({ before, after, facts }: Site): boolean {
  const old = new Set(children(before).map(keyOf));
  return facts.has("set") && children(after).some((element) => !old.has(keyOf(element)));
}

/** A list that is written as one string, with commas. */
function isReorderedText(site: Site): boolean {
  const [before, after] =
    bothTexts(site)?.map((text) =>
      /^[\w./:-]+(, ?[\w./:-]+)+$/.test(text) ? text.split(/, ?/).sort().join() : undefined,
    ) ?? [];
  return before !== undefined && before === after && !site.subject.isSecret(site);
}

export const unorderedCollection = defineRule({
  id: "unordered-collection",
  forSecrets: true,
  compare(site) {
    if (site.kind !== "order") return isReorderedText(site) && !soundsOrdered(site) ? "likely" : undefined;
    if (isResortedSet(site)) return "proven";
    // A variable can use only those before it.
    if (keyOf(site.after ?? null).includes("$(")) return "matters";
    return carriesRank(site) || !soundsOrdered(site) ? "likely" : "matters";
  },
});
