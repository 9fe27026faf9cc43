import type { Value } from "../plan/value.ts";

/** Each kind of fact, and what its value says. docs/rules.md describes the file format. */
export const FACT_KINDS = {
  stateful: "On a type: destroying it loses data. The value is a noun from losses.ts.",
  stateless: "On a type: destroying it loses nothing, whatever its name suggests.",
  "legacy-sdk": "On a type: the provider cannot tell an unset attribute from an empty, zero or false one.",
  "state-only": "On a type: no service stands behind it, so a refresh leaves its state as it is.",
  "no-blocks": "On a type: its nested objects are written as arguments, never as blocks.",
  derived: "The provider works it out or keeps it to itself, so no remedy writes or ignores it.",
  applies: "The rule that the value names holds for this attribute.",
  matters: "The difference that the named rule looks for is real for this attribute.",
  verbatim: "It is text of the user's own, such as a tag, so any change to it is real.",
  literal: "It and all in it are data that the service stores, runs or matches as written, so only layout is spurious.",
  "only-if":
    'It counts only while a setting beside it has a value, as in `{"type":"{io1,io2}"}`. A leading `!` means any other.',
  grants: "Its blocks are a set of permissions. The value names their members, each element of which is granted alone.",
  "declared-in": "A live object also has its value in the list that the value names, as in `attribute.name`.",
  volatile: "The service changes it as it runs, so its drift is no news.",
  "set-by":
    "It shows what a resource of the named type sets. Beside one its drift is no news, and a forcing removal is in doubt.",
  "renamed-to": "On a type: the type that the value names manages the same objects.",
  distrust: "A team's word that the named rule misjudges this attribute: its findings are real, with low confidence.",
  default: "What the attribute is when nobody sets it.",
  computed: "The provider fills it in when the configuration does not.",
  synonyms: "The value lists values that mean the same. One that is itself a list is the whole of a list.",
  unit: "The unit of a duration that is a bare number: `ms`, `s`, `m`, `h` or `d`.",
  seed: "It says what to create the object from, so dropping it later changes nothing.",
  "create-only": "The service never reports it, so an import leaves it null, zero or false.",
  successor: "The attribute that the value names has replaced it. The two are siblings, or it is `block.name`.",
  deprecated: "The provider has deprecated or removed it, so no remedy brings it back.",
  "belongs-in": "The value is a pattern, and the argument that is meant for the elements which match it.",
  transient: "While the condition holds, the service reports it as empty or `false`, so no remedy writes that down.",
  changeable: "The provider replaces the resource for it, but the command in the value changes it in place.",
  "server-added": "The service adds this element or map key by itself. With no value: it may supply any.",
  overridden: "The service may report another value than the one that it was given.",
  safeguard: "The value is a guard from guards.ts, and the value at which it is on: `*` for any but an empty one.",
  expires: "While it is set, data is deleted after a time.",
  "acts-on": "On a type: it is a setting of another object, which the attribute in the value names.",
  "part-of": "On a type: the object that it acts on has a type that the value matches.",
  enables: "The expiry rule around it deletes data only while it has this value.",
  selects:
    "It filters what its expiry rule deletes: by `prefix`, `suffix`, `tags`, `one-of`, `above`, `below` or `before`.",
  guards: "On a type: it provides the guard from guards.ts that the value names, so deleting it takes that away.",
  serves: "On a type: the object that it acts on is out of service without one of its kind.",
  retention:
    "How long data is kept. The value says what 0 means: `forever`, `none`, `at-once`, or nothing if that is not known.",
  keeps: "Its retention is in days. The value is `backups`, `logs`, or the noun of what can be recovered once deleted.",
  "firewall-rule": "It is a rule that lets traffic in. The value names its attributes, as open-ports.ts describes.",
  public: "At some value it opens the resource to everyone, as public-access.ts describes.",
  "access-policy": "It is a policy, whose principals may be everyone. With `false`, that opens nothing.",
  "fixed-in": "The value is a rule's id and the provider release from which that difference no longer appears.",
  "introduced-in": "The value is a rule's id and the provider release from which that difference appears.",
  "in-place-from": "By the changelog, the release in the value updates it in place. Only a remedy reads this.",
  "diff-fixed-in": "By the changelog, the release in the value fixed some difference in it. Only a remedy reads this.",
  "text-indexed": "The provider sorts its indexes as text, so from eleven elements on no order matches the state.",
  set: "The schema makes it a set.",
  forces: "Any change of it replaces the resource.",
  unmarked: "Terraform's text does not say that it forces a replacement, as it has no fixed type.",
  "in-place": "A change of it never replaces the resource.",
  rebuilds: "An update of it destroys a part of the resource. The value is a noun from losses.ts.",
  identity: "It names the resource, or the element of a list.",
  "always-present": "No live object is without it.",
  generates: "It holds a generated result, of the kind that the value names: `words` or `characters`.",
  mirrors: "It is a copy of the attribute that the value names.",
  secret: "It is a secret, whether or not the plan marks it.",
} as const;

export type FactKind = keyof typeof FACT_KINDS;

export interface Fact {
  /** A resource type, or a pattern. */
  readonly type: string;
  /** Names joined by dots, with no indexes, and `>` where a document starts. Empty for the type itself. */
  readonly attribute: string;
  readonly kind: FactKind;
  readonly value: Value;
  /** `attribute=pattern`, which the resource must satisfy, or "". */
  readonly when: string;
  readonly source: string;
}

/** Reads one line of a catalog file: type, attribute, kind, value as JSON, condition, source. */
export function parseFact(line: string): Fact {
  const [type = "", attribute = "", kind = "", value = "", when = "", source = ""] = line.split("\t");
  if (!Object.hasOwn(FACT_KINDS, kind)) throw new Error(`The catalog has an unknown kind of fact in: ${line}`);
  return {
    type,
    attribute,
    kind: kind as FactKind,
    value: value === "" ? true : (JSON.parse(value) as Value),
    when,
    source,
  };
}

export function factLines(file: string): string[] {
  return file.split("\n").filter((line) => line !== "" && !line.startsWith("#"));
}
