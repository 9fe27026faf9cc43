import { expect, test } from "vitest";
import { guessStateful } from "../../src/catalog/guess-stateful.ts";
import { LOSSES } from "../../src/catalog/losses.ts";
import { vocabulary } from "../../src/catalog/stateful-words.ts";

test.each([
  ["acme_database", "database"],
  ["acme_postgresql_cluster", "database"],
  ["acme_redis_instance", "cache"],
  ["acme_object_bucket", "bucket"],
  ["acme_blockstorage_volume_v3", "disk"],
  ["acme_server", "machine"],
  ["acme_kubernetes_cluster", "cluster"],
  ["acme_kafka_topic", "stream"],
  ["acme_git_repository", "repository"],
  ["acme_dns_zone", "DNS zone"],
  ["acme_kms_key", "key"],
])("%s is a %s", (type, noun) => {
  expect(guessStateful(type, {})).toBe(noun);
});

test.each([
  "acme_bucket_policy",
  "acme_volume_attachment",
  "acme_database_user",
  "acme_table_grants",
  "acme_route_table",
  "acme_ssh_key",
  "acme_cluster_node_pool",
  "acme_dns_record",
])("%s holds nothing", (type) => {
  expect(guessStateful(type, {})).toBeUndefined();
});

test.each([
  ["a word that only qualifies", "acme_database_serverless", "database"],
  ["a phrase after a preposition", "acme_table_from_files", "table"],
  ["what a resource points at", "acme_backup_policy_disk", undefined],
  ["a key of a key service", "acme_kms_white_box_key", "key"],
  ["a provider's only domain", "acme_domain", "DNS zone"],
  ["a database's account", "acme_mysql_account", undefined],
])("%s: %s", (_, type, noun) => {
  expect(guessStateful(type, {})).toBe(noun);
});

test("attributes decide where the name does not", () => {
  expect(guessStateful("acme_widget", { name: "a", disk_size: null })).toBeUndefined();
  expect(guessStateful("acme_widget", { disk_size: 20 })).toBe("data store");
  expect(guessStateful("acme_widget", { deletion_protection: false })).toBe("data store");
  expect(guessStateful("acme_run_service", { deletion_protection: true })).toBeUndefined();
  expect(guessStateful("acme_service", { storage_size: 10 })).toBe("data store");
  expect(guessStateful("acme_load_balancer", { deletion_protection: true })).toBeUndefined();
  expect(guessStateful("acme_topic", { name: "a" })).toBeUndefined();
  expect(guessStateful("acme_topic", { retention_hours: 24 })).toBe("stream");
});

test("every guess is a noun that the comment can explain", () => {
  const { endings, contents } = vocabulary();
  expect([...endings.values(), ...contents.values()].filter((noun) => !LOSSES.has(noun))).toEqual([]);
});
