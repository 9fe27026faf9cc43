import { describe, expect, test } from "vitest";
import { factLines, parseFact } from "../../src/catalog/fact.ts";
import { CURATED } from "../../src/catalog/files.ts";
import { GUARDS } from "../../src/judge/risk/guards.ts";
import { create, destroy, keep, replace, reportOn, UNKNOWN, update } from "../support/plan.ts";

const only = (change) => reportOn([change]).changes[0];
const notes = (type, before) => only(destroy(`${type}.main`, before)).loss.notes;
const warnings = (type, before, after, more = {}) =>
  only(update(`${type}.main`, before, after, more)).weakens.map(({ summary }) => summary);

describe("a destroy", () => {
  test.each([
    ["aws_db_instance", { deletion_protection: true }, /^The apply will fail rather than destroy it, unless its del/],
    ["aws_db_instance", { deletion_protection: false }, /^It has no deletion protection/],
    ["aws_db_instance", { skip_final_snapshot: true }, /^No final snapshot is taken/],
    [
      "aws_db_instance",
      { skip_final_snapshot: false, final_snapshot_identifier: "last" },
      /^A final snapshot is taken/,
    ],
    ["aws_db_instance", { skip_final_snapshot: false, final_snapshot_identifier: null }, /has no name for one/],
    ["aws_elasticache_cluster", { final_snapshot_identifier: null }, /^No final snapshot/],
    ["aws_s3_bucket", { force_destroy: true }, /^It is deleted even if it is not empty/],
    ["aws_s3_bucket", { force_destroy: false }, /unless it is empty/],
    ["aws_secretsmanager_secret", { recovery_window_in_days: 0 }, /^It is deleted at once/],
    ["aws_secretsmanager_secret", { recovery_window_in_days: 30 }, /^It can be recovered.*`30`/],
    ["aws_cognito_user_pool", { deletion_protection: "ACTIVE" }, /^The apply will fail/],
    ["aws_instance", { disable_api_termination: true }, /may not stop Terraform/],
    ["aws_instance", { disable_api_termination: true, force_destroy: false }, /^The apply will fail/],
    ["hcloud_server", { delete_protection: true }, /may not stop Terraform/],
    ["google_storage_bucket", { deletion_policy: "ABANDON", force_destroy: true }, /only forget it/],
    ["azurerm_key_vault", { purge_protection_enabled: false }, /may purge it/],
    ["acme_database", { termination_protection: true }, /^The apply will fail/],
    [
      "google_sql_database_instance",
      { deletion_protection: false, settings: [{ deletion_protection_enabled: true }] },
      /^The apply will fail.*`settings\[0\].deletion_protection_enabled` is `true`/,
    ],
  ])("of %s with %j says one thing", (type, before, expected) => {
    expect(notes(type, before)).toEqual([expect.stringMatching(expected)]);
  });

  test("says nothing of an unset flag, or of a tag", () => {
    expect(notes("acme_database", { deletion_protection: null, tags: { deletion_protection: "true" } })).toEqual([]);
  });

  test("goes by the old values, and stays risky behind a lock", () => {
    const before = { zone: null, deletion_protection: true, skip_final_snapshot: true };
    const after = { zone: "a", deletion_protection: false, skip_final_snapshot: false };
    const change = only(replace("acme_database.main", before, after, ["zone"]));
    expect(change.risky).toBe(true);
    expect(change.loss.notes).toEqual([
      expect.stringMatching(/^The apply will fail.*does not apply to the old object/),
      expect.stringMatching(/^No final snapshot.*does not apply to the old object/),
    ]);
  });
});

describe("an update", () => {
  const block = (days) => ({ blob_properties: [{ delete_retention_policy: days ? [{ days }] : [] }] });
  const weekly = (weekly_retention) => ({ long_term_retention_policy: [{ weekly_retention }] });
  const topic = (ms) => ({ config: { "retention.ms": ms } });

  test.each([
    ["aws_db_instance", { backup_retention_period: 7 }, { backup_retention_period: 0 }],
    ["aws_cloudwatch_log_group", { retention_in_days: 0 }, { retention_in_days: 365 }],
    ["aws_sqs_queue", { message_retention_seconds: 86400 }, { message_retention_seconds: 60 }],
    ["google_pubsub_topic", { message_retention_duration: "604800s" }, { message_retention_duration: "24h" }],
    ["azurerm_storage_account", block(7), block(0)],
    ["azurerm_mssql_database", weekly("P1M"), weekly("P1W")],
    ["azurerm_mssql_database", weekly("P1W"), weekly("PT0S")],
    ["acme_topic", topic("-1"), topic("86400000")],
  ])("of %s from %j to %j shortens retention, and its reverse does not", (type, before, after) => {
    expect(warnings(type, before, after)).toEqual([
      expect.stringMatching(/for less time|is now deleted after|(Backups are|Retention is) turned off/),
    ]);
    expect(warnings(type, after, before)).toEqual([]);
  });

  test.each([
    ["aws_db_instance", "deletion_protection", true, false, "Deletion protection is turned off"],
    ["aws_db_instance", "skip_final_snapshot", false, true, "no final snapshot"],
    ["aws_s3_bucket", "force_destroy", null, true, "even if it is not empty"],
    ["google_storage_bucket", "deletion_policy", "PREVENT", "DELETE", "Deletion protection is turned off"],
    ["acme_database", "backups_enabled", true, null, "Backups are turned off"],
  ])("of %s.%s from %j to %j removes a safeguard, and its reverse does not", (type, name, from, to, expected) => {
    expect(warnings(type, { [name]: from }, { [name]: to })).toEqual([expect.stringContaining(expected)]);
    expect(warnings(type, { [name]: to }, { [name]: from })).toEqual([]);
  });

  test.each([
    ["an unknown value", { retention_days: 7 }, { retention_days: UNKNOWN }],
    ["a zero of unknown meaning", { retention_days: 7 }, { retention_days: 0 }],
    ["one length in two units", { retention_period: "1d" }, { retention_period: "24h" }],
    ["a bare number against a unit", { retention_period: "24h" }, { retention_period: "1440" }],
    ["a tag", { tags: { retention_days: "7" } }, { tags: { retention_days: "1" } }],
    ["an unset flag", { force_destroy: false }, { force_destroy: null }],
    [
      "reordered blocks",
      { rule: [{ retention_days: 9 }, { retention_days: 1 }] },
      { rule: [{ retention_days: 1 }, { retention_days: 9 }] },
    ],
  ])("is not warned of for %s", (_, before, after) => {
    expect(warnings("acme_bucket", before, after)).toEqual([]);
  });

  test("shows both values, unless they are sensitive", () => {
    const sides = [{ retention_days: 731 }, { retention_days: 17 }];
    expect(warnings("acme_bucket", ...sides)).toEqual([
      "Data is kept for less time: `retention_days` goes from `731` to `17`.",
    ]);
    expect(warnings("acme_bucket", ...sides, { after_sensitive: { retention_days: true } })).toEqual([]);
  });
});

test("every safeguard fact names a guard", () => {
  const facts = CURATED.flatMap(factLines).map(parseFact);
  const named = facts
    .filter(({ kind }) => kind === "safeguard" || kind === "guards")
    .map(({ value }) => [value].flat()[0]);
  expect(new Set(named)).toEqual(new Set(GUARDS.keys()));
});

describe("`weakens` lists", () => {
  const weakens = (...changes) => reportOn(changes).changes.flatMap((one) => one.weakens.map(({ summary }) => summary));
  const rule = (id, days) => ({ id, status: "Enabled", expiration: days ? [{ days }] : [] });
  const lifecycle = (...rules) => ({ bucket: "logs", rule: rules });
  const LIFECYCLE = "aws_s3_bucket_lifecycle_configuration.a";
  const versioning = (status) => ({ bucket: "logs", versioning_configuration: [{ status }] });
  const instance = (name) => ({ identifier: name, cluster_identifier: "orders" });

  test.each([
    ["a disabled key", /key is disabled/, update("aws_kms_key.a", { is_enabled: true }, { is_enabled: false })],
    ["a new TTL", /Data now expires/, update("aws_dynamodb_table.a", { ttl: [] }, { ttl: [{ enabled: true }] })],
    ["an expiry on a bucket that exists", /Data now expires/, create(LIFECYCLE, lifecycle(rule("a", 1)))],
    [
      "a shorter one among several rules",
      /less time.*`90` to `7`/,
      update(LIFECYCLE, lifecycle(rule("a", 90), rule("b", 3)), lifecycle(rule("b", 3), rule("a", 7))),
    ],
    [
      "a new rule that deletes",
      /Data now expires/,
      update("google_storage_bucket.a", { lifecycle_rule: [] }, { lifecycle_rule: [{ action: [{ type: "Delete" }] }] }),
    ],
    ["deleted versioning", /suspends versioning/, destroy("aws_s3_bucket_versioning.a", versioning("Enabled"))],
    ["a deleted backup plan", /stops the backups/, destroy("aws_backup_plan.a", { name: "daily" })],
    ["a deleted lock", /protection against deletion/, destroy("azurerm_management_lock.a", { scope: "/a" })],
    ["a cluster's last instance", /no instance/, destroy("aws_rds_cluster_instance.a", instance("a"))],
    [
      "protection that a replacement drops",
      /protection is turned off/,
      replace("acme_db.a", { name: "a", deletion_protection: true }, { name: "b", deletion_protection: false }, [
        "name",
      ]),
    ],
  ])("%s", (_, summary, change) => {
    expect(weakens(change)).toEqual([expect.stringMatching(summary)]);
  });

  test.each([
    [
      "an expiry on a new bucket",
      create(LIFECYCLE, lifecycle(rule("a", 1))),
      create("aws_s3_bucket.a", { bucket: "logs" }),
    ],
    ["a rule that goes", update(LIFECYCLE, lifecycle(rule("a", 90), rule("b", 3)), lifecycle(rule("a", 90)))],
    ["versioning that was off", destroy("aws_s3_bucket_versioning.a", versioning("Suspended"))],
    [
      "versioning that goes with its bucket",
      destroy("aws_s3_bucket_versioning.a", versioning("Enabled")),
      destroy("aws_s3_bucket.a", { bucket: "logs" }),
    ],
    [
      "a renamed backup plan",
      destroy("aws_backup_plan.a", { name: "daily" }),
      create("aws_backup_plan.b", { name: "daily" }),
    ],
    [
      "one of two instances",
      destroy("aws_rds_cluster_instance.a", instance("a")),
      keep("aws_rds_cluster_instance.b", instance("b")),
    ],
    ["a new log group's retention", create("aws_cloudwatch_log_group.a", { retention_in_days: 1 })],
  ])("not %s", (_, ...changes) => {
    expect(weakens(...changes)).toEqual([]);
  });
});

describe("an expiry rule", () => {
  const weakens = (...changes) => reportOn(changes).changes.flatMap((one) => one.weakens.map(({ summary }) => summary));
  const S3 = "aws_s3_bucket_lifecycle_configuration";
  const s3 = (more, days = 1) => ({
    bucket: "logs",
    rule: [{ id: "r", status: "Enabled", expiration: [{ days }], ...more }],
  });
  const filtered = (filter) => s3({ filter: [filter] });
  const AZURE = "azurerm_storage_management_policy";
  const azure = (days, more = {}) => ({
    rule: [
      {
        name: "r",
        enabled: true,
        actions: [{ base_blob: [{ delete_after_days_since_creation_greater_than: days }] }],
        ...more,
      },
    ],
  });
  const cold = { action: [{ type: "SetStorageClass" }], condition: [{ age: 7 }] };
  const google = (condition) => ({ lifecycle_rule: [cold, { action: [{ type: "Delete" }], condition: [condition] }] });

  test.each([
    [S3, s3({ status: "Disabled" }), s3({}), /is turned on/],
    [S3, filtered({ prefix: "tmp/a/" }), filtered({ prefix: "tmp/" }), /deletes more/],
    [S3, filtered({ prefix: "tmp/" }), s3({ filter: [] }), /deletes more/],
    [S3, filtered({ and: [{ prefix: "tmp/", tags: { a: "b" } }] }), filtered({ prefix: "tmp/" }), /deletes more/],
    [
      S3,
      filtered({ and: [{ tags: { a: "b", c: "d" } }] }),
      filtered({ tag: [{ key: "a", value: "b" }] }),
      /deletes more/,
    ],
    [S3, filtered({ object_size_greater_than: 900 }), filtered({ object_size_greater_than: 9 }), /deletes more/],
    [AZURE, azure(9, { enabled: false }), azure(9), /is turned on/],
    [AZURE, azure(365), azure(0), /less time/],
    [AZURE, azure(-1), azure(0), /less time/],
    [
      AZURE,
      azure(9, { filters: [{ prefix_match: ["a"] }] }),
      azure(9, { filters: [{ prefix_match: ["a", "b"] }] }),
      /deletes more/,
    ],
    ["google_storage_bucket", google({ age: 365 }), google({ age: 0 }), /deletes more/],
    ["google_storage_bucket", google({ age: 365 }), google({ age: 30 }), /less time/],
    [
      "google_storage_bucket",
      google({ age: 9, with_state: "ARCHIVED" }),
      google({ age: 9, with_state: "ANY" }),
      /deletes more/,
    ],
  ])("of %s from %j to %j weakens, and its reverse does not", (type, before, after, summary) => {
    expect(warnings(type, before, after)).toEqual([expect.stringMatching(summary)]);
    expect(warnings(type, after, before)).toEqual([]);
  });

  test("weakens nothing while it is off, or if it only moves data", () => {
    expect(warnings(S3, s3({ status: "Disabled" }, 9), s3({ status: "Disabled" }, 1))).toEqual([]);
    expect(warnings(S3, s3({ status: "Disabled", expiration: [] }), s3({ expiration: [] }))).toEqual([]);
  });

  test("is compared across a rename", () => {
    expect(weakens(destroy(`${S3}.a`, s3({}, 365)), create(`${S3}.b`, s3({})))).toEqual([
      expect.stringMatching(/`365` to `1`/),
    ]);
    expect(weakens(destroy(`${S3}.a`, s3({})), create(`${S3}.b`, s3({})))).toEqual([]);
  });

  test.each([
    ["aws_iam_user.a", { name: "logs" }],
    ["aws_s3_bucket_policy.a", { bucket: "logs" }],
  ])("is not excused by %s with the bucket's name", (address, values) => {
    expect(weakens(create(`${S3}.a`, s3({})), create(address, values))).toHaveLength(1);
    const versioning = { bucket: "logs", versioning_configuration: [{ status: "Enabled" }] };
    expect(weakens(destroy("aws_s3_bucket_versioning.a", versioning), destroy(address, values))).toHaveLength(1);
  });
});

test.each([
  ["aws_verifiedpermissions_policy_store", { deletion_protection: "ENABLED" }, { deletion_protection: "DISABLED" }],
  ["aws_lightsail_database", { backup_retention_enabled: true }, { backup_retention_enabled: false }],
  ["azurerm_backup_protected_vm", { protection_state: "Protected" }, { protection_state: "ProtectionStopped" }],
  ["google_bigquery_table", { expiration_time: 0 }, { expiration_time: 1800000000000 }],
  ["google_sql_database_instance", ...[true, false].map((on) => ({ settings: [{ retain_backups_on_delete: on }] }))],
])("%s is weakened from %j to %j", (type, before, after) => {
  expect([warnings(type, before, after).length, warnings(type, after, before).length]).toEqual([1, 0]);
});
