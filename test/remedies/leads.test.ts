import { expect, test } from "vitest";
import { reportedCases } from "../support/labelled.ts";
import { analyseText, replace, reportOn } from "../support/plan.ts";
import { forced, reportBeside } from "../support/remedy.ts";

const CASES = new Map(reportedCases("reported-advice.jsonl").map(({ name, text }) => [name, text]));
const kindsOf = ({ remedies }) => remedies.map(({ kind }) => kind);

/** The report on a case, after an edit of its two sides. */
function reported(name, edit = undefined) {
  const plan = JSON.parse(CASES.get(name));
  edit?.(plan.resource_changes[0].change);
  return analyseText(JSON.stringify(plan)).changes[0];
}

test.each([
  [
    "ec2-group-id-in-name-list",
    ["edit-config", "ignore-changes"],
    "from `security_groups` to `vpc_security_group_ids`",
  ],
  ["stackit-bucket-region-introduced", ["provider-version"], "0.43.1"],
  ["aks-tier-edit", ["provider-version"], "in place from 2.69.0"],
  ["aiven-database-import-loses-parents", ["import-again", "ignore-changes"], "upgrade the provider first"],
  ["rds-cluster-io2-to-gp3", ["change-outside"], "aws rds modify-db-cluster"],
  ["storage-container-name-to-id", ["provider-version", "import-again", "ignore-changes"], "4.20.0"],
  ["ec2-stopped-loses-public-ip", ["ignore-changes"], "associate_public_ip_address"],
  ["secret-automatic-to-auto-block", ["provider-version", "import-again", "ignore-changes"], "4.84.0"],
  ["elasticache-import-group-names", ["ignore-changes"], "security_group_names"],
  ["gke-separate-pool-in-cluster-list", ["ignore-changes"], "node_pool"],
])("%s gets %j, and `fix` applies none unasked", (name, kinds, words) => {
  const change = reported(name);
  expect(kindsOf(change)).toEqual(kinds);
  expect(change.remedies[0].summary).toContain(words);
  expect(change.remedies.filter(({ fix }) => fix && fix.address === undefined)).toEqual([]);
});

test("the id of another group is a real change, and belongs in the other argument too", () => {
  const change = reported("ec2-group-id-in-name-list", ({ after }) => after.security_groups.push("sg-0ffff"));
  expect(change.verdict).toBe("real");
  expect(change.remedies[0].summary).toContain("to `vpc_security_group_ids`");
});

test.each([{ cores: 4 }, { limit: 2 }, { sockets: 2 }])(
  "an edit %j that rides on a move into a block is real",
  (edit) => {
    const change = reported("proxmox-v3-renamed-arguments", ({ after }) => Object.assign(after.cpu[0], edit));
    expect(change.verdict).toBe("real");
  },
);

test("the address of a running instance may be written down", () => {
  const change = reported("ec2-stopped-loses-public-ip", ({ before }) => (before.instance_state = "running"));
  expect(kindsOf(change)[0]).toBe("edit-config");
});

test("a change outside Terraform is not offered if something else forces the replacement too", () => {
  const change = reported("rds-cluster-io2-to-gp3", ({ after, replace_paths }) => {
    after.engine = "mysql";
    replace_paths.push(["engine"]);
  });
  expect(change.remedies).toEqual([]);
});

test("a deprecated argument is not brought back where no release is known to help", () => {
  const id = "/subscriptions/1/resourceGroups/a/providers/Microsoft.EventHub/namespaces/events";
  const [before, after] = [
    { namespace_name: "events", namespace_id: null },
    { namespace_name: null, namespace_id: id },
  ];
  const report = reportOn([replace("azurerm_eventhub.a", before, after, ["namespace_id"])]);
  expect(kindsOf(report.changes[0])[0]).toBe("import-again");
});

test("a value is called a default only where the default is known", () => {
  const reasonOf = (change) => change.differences.map(({ reason }) => reason).join();
  expect(reasonOf(reported("stackit-bucket-region-introduced"))).toMatch(/^The state has no value for it/);
  const known = reportOn([forced("azurerm_storage_account.a", "dns_endpoint_type", null, "Standard")]);
  expect(reasonOf(known.changes[0])).toContain("the other is the default");
});

const IN_MODULE = forced("module.data.google_bigquery_dataset.a", "location", "US", "us");
const DATASET = { address: "google_bigquery_dataset.a", expressions: { location: { constant_value: "us" } } };
const calling = (source) => ({
  configuration: { root_module: { module_calls: { data: { source, module: { resources: [DATASET] } } } } },
});

test.each([
  ["./data", "edit-config"],
  ["acme/data/google", "provider-version"],
])("in a module from %s, the first remedy is %s", (source, kind) => {
  expect(kindsOf(reportOn([IN_MODULE], calling(source)).changes[0])[0]).toBe(kind);
});

test("advice for the caller comes before an edit of a downloaded file", async () => {
  const files = {
    "main.tf": 'module "data" {\n  source = "acme/data/google"\n}\n',
    ".terraform/modules/modules.json": JSON.stringify({
      Modules: [{ Key: "data", Source: "acme/data/google", Dir: ".terraform/modules/data" }],
    }),
    ".terraform/modules/data/main.tf": 'resource "google_bigquery_dataset" "a" {\n  location = "us"\n}\n',
  };
  const [change] = (await reportBeside(files, [IN_MODULE], calling("acme/data/google"))).changes;
  expect(kindsOf(change)).toEqual(["provider-version", "change-module", "edit-config"]);
  expect(change.remedies.filter(({ fix }) => fix)).toEqual([]);
});
