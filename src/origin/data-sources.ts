import { cached, groupBy, once } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { readFrom } from "../configuration/reads.ts";
import { fromPlain } from "../hcl/values/plain.ts";
import { unknown, type HclValue, type Unknown } from "../hcl/values/value.ts";
import type { Lookup } from "../judge/lookup.ts";
import { parseAddress, typeOf } from "../plan/address.ts";
import type { Maybe } from "../plan/value.ts";
import { providerSetting } from "../configuration/providers.ts";
import { ACCOUNT } from "./providers.ts";

export const isDataSource = (address: string): boolean => parseAddress(address).resource.startsWith("data.");

/** A data source that looks nothing up, and only writes its arguments in another form. */
export const isLocalOnly = (address: string): boolean =>
  /^(aws_\w+_policy_document|google_iam_policy|template_file|(template_)?cloudinit_config)$/.test(typeOf(address));

/** Stands for the result of a data source. Two that are asked the same question are the same. */
export function queryOf(evaluation: Evaluation, address: string): Unknown {
  const where = isLocalOnly(address) ? [] : ACCOUNT.map((name) => providerSetting(evaluation, address, name));
  return unknown({ cause: "resource", name: address }, typeOf(address), [evaluation.body(address), ...where]);
}

/** The plan holds the result of each data source, but only for the arguments that the head gave it. */
export class DataSources {
  readonly #answers = new Map<string, ReadonlyMap<string, string>>();
  readonly #byType = once(() =>
    groupBy(this.lookup.plan.state.map(({ address }) => address).filter(isDataSource), typeOf),
  );

  constructor(
    private readonly lookup: Lookup,
    private readonly planned: () => Evaluation,
  ) {}

  /** One that is read during apply has no result yet. */
  #resultAt(address: string | undefined): Maybe {
    return address === undefined || this.lookup.resource(address)?.action === "read"
      ? undefined
      : this.lookup.state(address)?.values;
  }

  /** The head's data source that was asked this, which may have another name. */
  #askedAt(question: Unknown, address: string): string | undefined {
    if (queryOf(this.planned(), address).id === question.id) return address;
    const index = cached(this.#answers, typeOf(address), (type) => {
      const all = this.#byType().get(type) ?? [];
      return new Map(all.map((one) => [queryOf(this.planned(), one).id, one]));
    });
    return index.get(question.id);
  }

  valueOf(address: string, evaluation: Evaluation): HclValue {
    const question = once(() => queryOf(evaluation, address));
    const result = this.#resultAt(evaluation === this.planned() ? address : this.#askedAt(question(), address));
    const value = result === undefined ? { ...question(), from: undefined } : fromPlain(result);
    return readFrom(value, { kind: "lookup", address });
  }
}
