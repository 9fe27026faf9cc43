import { expect, test } from "vitest";
import { moduleOf, reportOn, spuriousPet } from "../support/plan.ts";
import { forced, remediesOf, reportBeside } from "../support/remedy.ts";

const DATASET = forced("google_bigquery_dataset.a", "location", "US", "us");
const ACCOUNT = forced("azurerm_storage_account.a", "dns_endpoint_type", null, "Standard");
const versionsIn = (report) =>
  remediesOf(report, "provider-version").map(({ snippet }) => /version = "(.*)"/.exec(snippet)[1]);

function planned(change, version_constraint, name = undefined) {
  const [type] = change.type.split("_");
  const full_name = `registry.terraform.io/hashicorp/${type}`;
  const provider_config = { [name ?? type]: { name: name ?? type, full_name, version_constraint } };
  return reportOn([{ ...change, provider_name: full_name }], { configuration: { provider_config } });
}

test.each([
  [undefined, [">= 3.81.0, < 4.0.0"]],
  ["~> 3.0", [">= 3.81.0, < 4.0.0"]],
  ["3.9.0", [">= 3.81.0, < 4.0.0"]],
  ["3.81.0", []],
  [">= 4.0, < 6", []],
])("the release with the fix, under the constraint %s", (constraint, versions) => {
  expect(versionsIn(planned(DATASET, constraint))).toEqual(versions);
});

test.each([
  [undefined, ["< 3.4.0"]],
  ["3.4.3", ["< 3.4.0"]],
  ["~> 3.3.0", []],
  [">= 4.0.0", []],
])("the releases before the fault, under the constraint %s", (constraint, versions) => {
  expect(versionsIn(planned(spuriousPet(), constraint))).toEqual(versions);
});

test("a fix is preferred to going back", () => {
  expect(versionsIn(planned(ACCOUNT, "3.97.0"))).toEqual([">= 3.97.1, < 4.0.0"]);
});

test("the snippet uses the root module's name for the provider, and a new major version is pointed out", () => {
  const [{ snippet, summary }] = remediesOf(planned(DATASET, "~> 2.20", "gcp"), "provider-version");
  expect(snippet).toContain('    gcp = {\n      source  = "hashicorp/google"\n');
  expect(summary).toMatch(/`terraform init -upgrade`.*new major version/);
});

test("a release that fixed another difference of the attribute is not offered", () => {
  const report = planned(forced("azurerm_search_service.a", "allowed_ips", ["10.0.0.1"], ["10.0.0.1/32"]), undefined);
  expect(report.changes[0].verdict).toBe("spurious");
  expect(versionsIn(report)).toEqual([]);
});

test.each([
  ['version = "3.80.0"', [">= 3.81.0, < 4.0.0"]],
  ['version = "5.1.0"', []],
  ["version = = {", [">= 3.81.0, < 4.0.0"]],
])("with %s in the lock file", async (line, versions) => {
  const files = {
    "main.tf": 'resource "google_bigquery_dataset" "a" {}\n',
    ".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/google" {\n  ${line}\n}\n`,
  };
  const report = await reportBeside(files, [DATASET], { module: moduleOf({ [DATASET.address]: {} }) });
  expect(versionsIn(report)).toEqual(versions);
});
