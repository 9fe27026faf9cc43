import { cached, groupBy, once, unique } from "../../common/collections.ts";
import { constantOf } from "../../configuration/resolve.ts";
import { providerSetting } from "../../configuration/providers.ts";
import type { Body } from "../../plan/configuration.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, children, stringAt, textOf, type Maybe } from "../../plan/value.ts";
import { parseArn } from "../../rules/forms.ts";
import type { Lookup } from "../lookup.ts";
import { plannedEvaluation } from "../replay/planned-world.ts";
import { replayed } from "../replay/replay.ts";

/** The resources of one provider are in one account, so a few of them are enough to show which. */
const MAX_SAMPLED = 50;

export function only(values: readonly (string | undefined)[]): string | undefined {
  const [first, second] = new Set(values.filter(Boolean));
  return second === undefined ? first : undefined;
}

export const storedAccount = (values: Maybe): string | undefined => only([parseArn(stringAt(values, "arn"))?.account]);

/** The AWS accounts of a plan's providers. */
class Accounts {
  readonly #byProvider = new Map<string, string | null>();
  readonly #evaluation = once(() => plannedEvaluation(this.lookup, { byTarget: new Map() }));
  readonly #providers = once(() => this.lookup.plan.providers?.filter(({ name }) => name === "aws") ?? []);

  constructor(private readonly lookup: Lookup) {}

  #providerOf(address: string): string | undefined {
    return this.lookup.plannedConfig(address)?.provider;
  }

  readonly #stored = once(() => {
    const own = this.lookup.plan.state.filter(
      ({ address, type }) =>
        type === "aws_caller_identity" || (type.startsWith("aws_") && !/(^|\.)data\./.test(address)),
    );
    // What is deleted may be from before the provider was pointed elsewhere, and does not name its provider.
    const kept = own.filter(({ address }) => this.lookup.resource(address)?.action !== "delete");
    const [sole, second] = this.#providers();
    return groupBy(kept, ({ address }) => (second ? this.#providerOf(address) : sole?.key));
  });

  /** Whether the providers sign in in more than one way. */
  readonly maySpanSeveral = once(() => {
    const signIn = (body: Body): string =>
      JSON.stringify(
        ["assume_role", "profile", "allowed_account_ids"].map((name) => body.get(name)),
        (_, value: unknown) => (value instanceof Map ? [...value] : value),
      );
    return unique(this.#providers().flatMap(({ body, isRoot }) => (isRoot ? signIn(body) : []))).length > 1;
  });

  #configured(address: string, key: string | undefined): string | undefined {
    const evaluation = this.#evaluation();
    const body = this.#providers().find((one) => one.key === key && one.isRoot)?.body;
    const planned = (setting: ReturnType<Body["get"]>): Maybe =>
      setting === undefined || Array.isArray(setting) ? undefined : constantOf(this.lookup, setting, "");
    const evaluated = (name: string): Maybe =>
      replayed(evaluation && providerSetting(evaluation, address, name))?.value;
    const roles = body?.get("assume_role");
    const role =
      child(children(evaluated("assume_role")).at(-1), "role_arn") ??
      (Array.isArray(roles) ? planned(roles.at(-1)?.get("role_arn")) : undefined);
    const allowed = children(evaluated("allowed_account_ids") ?? planned(body?.get("allowed_account_ids")));
    return parseArn(textOf(role))?.account ?? only(allowed.map(textOf));
  }

  /** The account that a new object will be in. */
  of({ address, type }: ResourceChange): string | undefined {
    const key = this.#providerOf(address);
    if (!type.startsWith("aws_") || key === undefined) return undefined;
    const sampled = (): string | undefined =>
      only((this.#stored().get(key) ?? []).slice(0, MAX_SAMPLED).map(({ values }) => storedAccount(values)));
    return cached(this.#byProvider, key, () => this.#configured(address, key) ?? sampled() ?? null) ?? undefined;
  }
}

const known = new WeakMap<Lookup, Accounts>();

export const accountsOf = (lookup: Lookup): Accounts => cached(known, lookup, () => new Accounts(lookup));
