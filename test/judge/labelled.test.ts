import { describe, expect, test } from "vitest";
import { reportSchema } from "../../src/report/schema.ts";
import { readSavedReport } from "../../src/report/saved/saved.ts";
import { gate } from "../../src/gate/gate.ts";
import { renderJson } from "../../src/render/json.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { renderTerminal } from "../../src/render/terminal.ts";
import { misses, recordedCases, reportedCases } from "../support/labelled.ts";
import { analyseText, changeAt, examineFile, reportOnRecorded, verdicts } from "../support/plan.ts";
import { recorded, ROOT } from "../support/process.ts";

const cases = recordedCases();

/** The labels that plansift is known to miss. Each case must still miss, so that this list stays true. */
const KNOWN_MISSES = {
  // An argument that an update drops is called real, though the service may have supplied it.
  "aiven-kafka-disk-space-dropped": ["aiven_kafka.this is not uncertain"],
  // Without the configuration, a new default of `true` looks just like an edit.
  "proxmox-vm-cloud-init-upgrade-default": [
    "proxmox_virtual_environment_vm.this is not uncertain",
    "proxmox_virtual_environment_vm.this: risky",
  ],
  // These block, but nothing in the plan shows that they are spurious.
  "droplet-image-slug-vs-id": ["digitalocean_droplet.this is not spurious"],
  "vault-root-cert-new-keystore-defaults": ["vault_pki_secret_backend_root_cert.this is not spurious"],
  // In a plan without its base, each of these looks just like an edit. `fail-on: unasked` stops the two losses.
  ...Object.fromEntries(
    [
      ["minikube-mount-not-stored", "minikube_cluster"],
      ["rds-replica-inherits-database-name", "aws_db_instance"],
    ].map(([name, type]) => [name, [`${type}.this is not uncertain`, `${type}.this: risky`]]),
  ),
  // Noise that no rule or fact knows. None loses data.
  "atlas-schema-blank-lines": ["atlas_schema.this is not spurious"],
  "cloudsql-assigned-backup-time": ["google_sql_database_instance.this is not spurious"],
  "db-parameter-group-imported-description": ["aws_db_parameter_group.this is not spurious"],
  "elasticsearch-default-option-and-unused-volume-type": ["aws_elasticsearch_domain.this is not spurious"],
  "firestore-empty-document": ["google_firestore_document.this is not spurious"],
  "opendistro-monitor-server-ids": ["elasticsearch_opendistro_monitor.this is not spurious"],
  "route-nat-id-as-gateway-id": ["aws_route.this is not spurious"],
  // A forcing value that the state lacks is never proven real, since an import looks the same.
  "trap-openstack-instance-zone-hint-added": [
    "openstack_compute_instance_v2.this is not real",
    "openstack_compute_instance_v2.this: risky",
  ],
  "proxmox-tpm-added": ["proxmox_virtual_environment_vm.this: risky"],
  "trap-proxmox-vm-efi-disk-added": ["proxmox_virtual_environment_vm.this: risky"],
};

const SETS = [
  "reported.jsonl",
  "reported-later.jsonl",
  "reported-faults.jsonl",
  "reported-advice.jsonl",
  "ordinary.jsonl",
  "unseen-reports.jsonl",
  "unseen-edits.jsonl",
];

test.each(SETS.flatMap((file) => reportedCases(file)))("$name gets its label", ({ name, text, expected }) => {
  expect(misses(analyseText(text), expected)).toEqual(KNOWN_MISSES[name] ?? []);
});

test.each(cases)("$name gets its labels, with its source", async ({ name, expected }) => {
  const report = await examineFile(recorded(name), ROOT);
  expect(misses(report, expected)).toEqual([]);
  expect(report.notes.join()).not.toContain("not the ones that were planned");
});

test.each(cases)("$name gets its labels without its source, but for those that need it", ({ text, expected }) => {
  const needy = Object.entries(expected.resources).filter(([, label]) => label.needs && label.verdict === "real");
  expect(misses(analyseText(text), expected)).toEqual(needy.map(([address]) => `${address} is not real`));
});

test.each(cases)("$name gives a valid report with no secret in any format", ({ text, expected }) => {
  const report = gate([analyseText(text)], ["risky"]);
  expect(gate(readSavedReport(reportSchema.parse(JSON.parse(renderJson(report)))), ["risky"])).toEqual(report);
  expect(report.plans[0].errored).toBe(expected.errored === true);
  const printed = renderJson(report) + renderMarkdown(report) + renderTerminal(report, { colour: false });
  expect(expected.secrets.filter((secret) => printed.includes(secret))).toEqual([]);
});

describe("the founding problems", () => {
  test("the pet is proven spurious, and the plan alone cannot prove its follower", () => {
    expect(verdicts(reportOnRecorded("classic-pet-separator-db"))).toEqual({
      "random_pet.db_user": "spurious/high",
      "aws_db_instance.orders": "spurious/low/risky",
    });
  });

  test("a real edit that rides along is shown, and does not make the replacement real", () => {
    const change = changeAt(reportOnRecorded("classic-pet-db-own-inplace-change"), "aws_db_instance.orders");
    expect(
      change.differences.map(({ path, verdict, forcesReplacement }) => [path, verdict, forcesReplacement]),
    ).toEqual([
      ["username", "spurious", true],
      ["instance_class", "real", false],
    ]);
  });

  test("a real upstream keeps its confidence through a local", () => {
    expect(verdicts(reportOnRecorded("classic-pet-local-module-twin-length"))["aws_db_instance.audit"]).toBe(
      "real/high",
    );
  });

  test("a reordered index is risky, and the report says why an update destroys it", () => {
    const [change] = reportOnRecorded("classic-dynamodb-gsi-reorder-3").changes;
    expect(change).toMatchObject({ action: "update", verdict: "spurious", confidence: "high", risky: true });
    expect(change.loss.notes[0]).toContain("no other way to change `global_secondary_index[0].non_key_attributes`");
  });

  test("a key schema lost at refresh is proven spurious, whatever turns unknown beside it", () => {
    const report = reportOnRecorded("classic-awscc-key-schema-transcribed");
    expect(verdicts(report)).toEqual({ "awscc_dynamodb_table.events": "spurious/high" });
    expect(report.changes[0].differences.map(({ rule }) => rule)).toEqual(["lost-at-refresh"]);
  });

  test("phantom outputs have low confidence", () => {
    const { outputs } = reportOnRecorded("classic-outputs-create-tf012");
    expect(new Set(outputs.map(({ confidence }) => confidence))).toEqual(new Set(["low"]));
  });

  test("a swallowed change is reported in a plan with no changes", () => {
    const report = reportOnRecorded("classic-swallowed-empty-string");
    expect(report.hasChanges).toBe(false);
    expect(report.swallowed.map(({ path, confidence }) => [path, confidence])).toEqual([
      ["option_group_name", "low"],
      ["parameter_group_name", "high"],
    ]);
  });
});
