import { cached, once } from "../../common/collections.ts";
import { withoutKeys } from "../../plan/address.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, eachLeaf, entries, UNKNOWN, type Maybe } from "../../plan/value.ts";
import { enclosingModules, type Lookup } from "../lookup.ts";
import { lostValues, type Choice, type Group, type References, type Dependency } from "./references.ts";

/** Attributes whose value belongs to one object alone. */
const OWN_VALUE =
  /^(id|arn|self_link|name|result|hex|dec|b64_url|b64_std|endpoint|address|fqdn|dns_name|key_id|unique_id)$/;
const MIN_MATCH_LENGTH = 4;
const MAX_WORDS = 16;

function stringsIn(value: Maybe): string[] {
  const found: string[] = [];
  eachLeaf(value, (leaf) => {
    if (typeof leaf === "string" || typeof leaf === "number") found.push(String(leaf));
  });
  return found;
}

/** Whether the old value of a follower holds something that the source is about to lose. */
export function sharesValue(source: Dependency, before: Maybe): boolean {
  const lost = lostValues(source).filter((value) => value.length >= MIN_MATCH_LENGTH);
  const own = source.attribute === undefined ? lost.filter((value) => isOwnValue(source.resource, value)) : lost;
  return stringsIn(before).some((text) => own.some((value) => text.includes(value)));
}

function isOwnValue(resource: ResourceChange, value: string): boolean {
  return entries(resource.before).some(([name, own]) => own === value && OWN_VALUE.test(String(name)));
}

/** Every run of whole words in a text: `svc-calm-otter` holds `calm-otter`. */
function wordRuns(text: string): string[] {
  const words = [...text.slice(0, 500).matchAll(/[A-Za-z\d]+/g)].slice(0, MAX_WORDS);
  return words.flatMap((first, index) =>
    words.slice(index).map((last) => text.slice(first.index, last.index + last[0].length)),
  );
}

/** Finds where a value comes from when references cannot: through a local, or in a plan without its configuration. */
export class Inference {
  constructor(
    private readonly lookup: Lookup,
    private readonly references: References,
  ) {}

  readonly #byOwnValue = once(() => this.#index((name) => OWN_VALUE.test(name)));
  /** Other objects may have these values too, so a match is only a guess. */
  readonly #byOtherValue = once(() => this.#index((name) => !OWN_VALUE.test(name)));

  #index(isWanted: (name: string) => boolean): Map<string, Dependency[]> {
    const index = new Map<string, Dependency[]>();
    for (const resource of this.lookup.changes.filter((change) => change.action === "replace")) {
      const forcing = new Set(resource.replacePaths.map(([name]) => name).filter((name) => name !== "id"));
      const isBorrowed = (value: Maybe): boolean =>
        [...forcing].some(
          (name) =>
            name !== undefined && child(resource.before, name) === value && child(resource.after, name) === UNKNOWN,
        );
      for (const [name, value] of entries(resource.before)) {
        if (typeof value !== "string" || value.length < MIN_MATCH_LENGTH || !isWanted(String(name))) continue;
        if (child(resource.after, name) !== UNKNOWN || isBorrowed(value)) continue;
        cached(index, value, (): Dependency[] => []).push({ resource, attribute: String(name) });
      }
    }
    return index;
  }

  /** The changes that the state records a resource as depending on, or undefined if it records nothing. */
  byDependencies(resource: ResourceChange, before: Maybe): Choice | undefined {
    const dependsOn = this.lookup.state(resource.address)?.dependsOn ?? [];
    if (dependsOn.length === 0) return undefined;
    const modules = enclosingModules(this.lookup.parse(resource.address).module);
    const groups = dependsOn.toSorted().map((block) => {
      // A dependency has no keys. It means the instance of each module that the two share.
      const shared = modules.findLast((module) => block.startsWith(`${withoutKeys(module)}.`)) ?? "";
      return this.references.instances(withoutKeys(block), shared, undefined, before);
    });
    return { groups: groups.filter((group) => group.length > 0) };
  }

  /** The replaced resources whose old id or name is the value, or a part of it. */
  byValue(before: Maybe, follower?: ResourceChange): Choice {
    const find = (texts: readonly string[], index = this.#byOwnValue()): Group[] =>
      [...new Set(texts)].flatMap((text) => {
        const group = index.get(text);
        return group && group.some(({ resource }) => resource !== follower) ? [group] : [];
      });
    const texts = stringsIn(before);
    const groups = find(texts);
    if (groups.length > 0) return { groups };
    const inPart = find(texts.slice(0, MAX_WORDS).flatMap(wordRuns));
    // Text has no references and no dependencies, so any value is the best that there is.
    return {
      groups: inPart.length > 0 || this.lookup.plan.format !== "text" ? inPart : find(texts, this.#byOtherValue()),
      guessed: true,
    };
  }
}
