import { referencesOf, type Expr } from "../hcl/hcl.ts";
import { NULL, type HclValue } from "../hcl/values/value.ts";
import { parseAddress } from "../plan/address.ts";
import { textOf } from "../plan/value.ts";
import type { Evaluation } from "./evaluate.ts";

/** `aws` or `aws.east`, which may be quoted. */
function providerName(expr: Expr): string | undefined {
  if (expr.kind === "name") return expr.name;
  return expr.kind === "literal" ? textOf(expr.value) : referencesOf(expr)[0];
}

function settingIn(evaluation: Evaluation, module: string, provider: string, name: string): HclValue {
  if (module === "" || evaluation.sourceOf(module)?.providers.get(provider)?.attributes.size)
    return evaluation.providerArgument(module, provider, name);
  const passed = evaluation.block(module)?.attributes.get("providers")?.expression;
  const [, outer] =
    (passed?.kind === "object" ? passed.entries : []).find(([key]) => providerName(key) === provider) ?? [];
  return settingIn(evaluation, parseAddress(module).module, (outer && providerName(outer)) ?? provider, name);
}

/** An argument of the provider that a resource or a data source uses. */
export function providerSetting(evaluation: Evaluation, address: string, name: string): HclValue {
  const block = evaluation.block(address);
  const named = block?.attributes.get("provider")?.expression;
  const provider = named ? providerName(named) : block?.labels[0]?.split("_")[0];
  return provider === undefined ? NULL : settingIn(evaluation, parseAddress(address).module, provider, name);
}
