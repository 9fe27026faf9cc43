import { expect, test } from "vitest";
import { guessStateful } from "../../src/catalog/guess-stateful.ts";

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
