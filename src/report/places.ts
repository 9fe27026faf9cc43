import { once } from "../common/collections.ts";
import type { Lookup } from "../judge/lookup.ts";
import { accountsOf, only } from "../judge/moves/account.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, entries, textOf, type Maybe } from "../plan/value.ts";
import { PLAIN, type Secrets } from "../secrets/secrets.ts";

const NAMES_ENVIRONMENT = /^(env|environment|stage)(_?name)?$/i;

/** Only these tell objects apart. One that moves from `prod` to a `shared` root is still the same object. */
const ENVIRONMENTS: readonly [name: string, names: RegExp][] = [
  ["production", /^(prod|prd|production)$/],
  ["staging", /^(staging|stage|stg)$/],
  ["development", /^(dev|development)$/],
  ["test", /^(test|testing)$/],
  ["preproduction", /^(preprod|preproduction)$/],
  ["qa", /^qa$/],
  ["uat", /^uat$/],
  ["sandbox", /^sandbox$/],
];

/** The AWS account and the environment of a plan's objects, as far as the plan shows them outside its secrets. */
export class Places {
  constructor(
    private readonly lookup: Lookup,
    private readonly secrets: Secrets,
    private readonly planName: string,
  ) {}

  shown(value: Maybe): string | undefined {
    return typeof value === "string" && value !== "" && !this.secrets.covers(value, PLAIN) ? value : undefined;
  }

  #environmentIn(values: readonly Maybe[]): string | undefined {
    const words = values.flatMap((value) => textOf(value)?.toLowerCase() ?? []);
    return only(words.map((word) => ENVIRONMENTS.find(([, names]) => names.test(word))?.[0]));
  }

  #environmentAmong(pairs: readonly (readonly [string | number, Maybe])[]): string | undefined {
    const named = pairs.filter(([key]) => NAMES_ENVIRONMENT.test(String(key)));
    return this.#environmentIn(named.map(([, value]) => this.shown(value)));
  }

  readonly #planEnvironment = once(
    () => this.#environmentAmong([...this.lookup.plan.variables]) ?? this.#environmentIn(this.planName.split(/[/#.]/)),
  );

  /** By its tags, or else by the root's variables, or else by the plan's name. */
  environmentOf(values: Maybe): string | undefined {
    const tags = ["tags", "tags_all", "labels"].flatMap((name) => entries(child(values, name)));
    return this.#environmentAmong(tags) ?? this.#planEnvironment();
  }

  /** The account that a new object will be in. */
  accountOf(resource: ResourceChange): string | undefined {
    return this.shown(accountsOf(this.lookup).of(resource));
  }
}
