// Large plans of tenants, each a pet and the database that it names, copied from a recorded plan.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const SAMPLE = fileURLToPath(new URL("../../test/fixtures/recorded/classic-pet-separator-db/", import.meta.url));

const read = (name) => readFileSync(SAMPLE + name, "utf8");
const MARK = "@N@";
const MODULE = `module.tenant["t${MARK}"]`;

/** Gives the names and the password a place for the tenant's number. */
const marked = (text) =>
  text.replace(/orders-prod|calmotter|corpus-db-pw/g, (found) => {
    if (found === "calmotter") return `pet${MARK}x`;
    return found === "orders-prod" ? `orders-${MARK}` : `pw-${MARK}`;
  });

const forEachTenant = (count, templateOf) =>
  Array.from({ length: count }, (_, number) => templateOf(number).replaceAll(MARK, number));

function housed(resource) {
  const moved = { ...resource, address: `${MODULE}.${resource.address}` };
  if (resource.depends_on) moved.depends_on = resource.depends_on.map((one) => `module.tenant.${one}`);
  return moved;
}

function unchanged({ before, before_sensitive: mask }) {
  return {
    actions: ["no-op"],
    before,
    after: before,
    after_unknown: {},
    before_sensitive: mask,
    after_sensitive: mask,
  };
}

/** The JSON of a plan in which one tenant in `every` is replaced. */
export function fleetPlan(tenants, every) {
  const sample = JSON.parse(marked(read("plan.json")));
  const modules = ({ root_module: { resources } }) => {
    const template = JSON.stringify({ address: MODULE, resources: resources.map(housed) });
    return `{"root_module":{"child_modules":[${forEachTenant(tenants, () => template)}]}}`;
  };
  // Terraform writes these two first.
  const changes = sample.resource_changes.map((one) => ({ address: "", module_address: MODULE, ...housed(one) }));
  const noOps = changes.map((one) => ({ ...one, action_reason: undefined, change: unchanged(one.change) }));
  const [replaced, kept] = [changes, noOps].map((list) => JSON.stringify(list).slice(1, -1));
  const { provider_config, root_module } = JSON.parse(read("plan.json")).configuration;
  const tenant = { source: "./tenant", for_each_expression: {}, module: { resources: root_module.resources } };
  const version = `"terraform_version":"${sample.terraform_version}"`;
  const members = [
    `"format_version":"${sample.format_version}",${version}`,
    `"planned_values":${modules(sample.planned_values)}`,
    `"resource_changes":[${forEachTenant(tenants, (number) => (number % every === 0 ? replaced : kept))}]`,
    `"prior_state":{"format_version":"1.0",${version},"values":${modules(sample.prior_state.values)}}`,
    `"configuration":${JSON.stringify({ provider_config, root_module: { module_calls: { tenant } } })}`,
    '"errored":false',
  ];
  return `{${members}}`;
}

/** What `terraform plan` prints when every tenant is replaced. */
export function fleetText(tenants) {
  const [, head, body] = /^([^]*?)(^ {2}# [^]*?)^Plan: /m.exec(marked(read("plan.txt")));
  const template = body.replace(/^( {2}# )(?=\w)/gm, `$1${MODULE}.`);
  const totals = `Plan: ${tenants * 2} to add, 0 to change, ${tenants * 2} to destroy.\n`;
  return head + forEachTenant(tenants, () => template).join("") + totals;
}
