import { once } from "../collections.ts";
import { constantOf } from "../configuration/resolve.ts";
import type { Lookup } from "../judge/lookup.ts";
import { providerSetting } from "../judge/moves/identity.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, children, entries, stringAt, textOf, type Maybe } from "../plan/value.ts";
import { parseArn } from "../rules/forms.ts";
import { PLAIN, type Secrets } from "../secrets/secrets.ts";

const NAMES_ENVIRONMENT = /^(env|environment|stage)(_?name)?$/i;

/** Only these tell objects apart. One that moves from `prod` to a `shared` root is still the same object. */
const ENVIRONMENTS: readonly [name: string, spellings: RegExp][] = [
  ["production", /^(prod|prd|production)$/],
  ["staging", /^(staging|stage|stg)$/],
  ["development", /^(dev|development)$/],
  ["test", /^(test|testing)$/],
  ["preproduction", /^(preprod|preproduction)$/],
  ["qa", /^qa$/],
  ["uat", /^uat$/],
  ["sandbox", /^sandbox$/],
];

/** The resources of one provider are in one account, so a few of them are enough to show which. */
const MAX_SAMPLED = 50;

function only(values: readonly (string | undefined)[]): string | undefined {
  const [first, second] = new Set(values.filter(Boolean));
  return second === undefined ? first : undefined;
}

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
    return only(words.map((word) => ENVIRONMENTS.find(([, spellings]) => spellings.test(word))?.[0]));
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

  readonly #stateAccount = once(() => {
    const { plan } = this.lookup;
    if (plan.providers?.filter(({ name }) => name === "aws").length !== 1) return undefined;
    const own = plan.state.filter(
      ({ address, type }) =>
        type === "aws_caller_identity" || (type.startsWith("aws_") && !/(^|\.)data\./.test(address)),
    );
    return only(own.slice(0, MAX_SAMPLED).map(({ values }) => parseArn(this.shown(stringAt(values, "arn")))?.account));
  });

  /** The account that a new object will be in. */
  accountOf(resource: ResourceChange): string | undefined {
    if (!resource.type.startsWith("aws_")) return undefined;
    const { plan } = this.lookup;
    const provider = plan.providers?.find(({ key }) => key === this.lookup.plannedConfig(resource.address)?.provider);
    const roles = provider?.isRoot ? provider.body.get("assume_role") : undefined;
    const role = Array.isArray(roles) ? roles.at(-1)?.get("role_arn") : undefined;
    const arn = role === undefined || Array.isArray(role) ? undefined : constantOf(this.lookup, role, "");
    const allowed = children(providerSetting(this.lookup, resource, "allowed_account_ids"));
    return (
      parseArn(this.shown(arn))?.account ??
      (allowed.length === 1 ? this.shown(allowed[0]) : undefined) ??
      this.#stateAccount()
    );
  }
}
