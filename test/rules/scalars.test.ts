import { testRule } from "../support/rule.ts";

const GROUP = "/subscriptions/00000000-0000-0000-0000-000000000001/resourceGroups/";
const pairs = (at, ...all) => all.map(([before, after]) => ({ at, before, after }));

testRule("letter-case", {
  proven: [
    { at: "acme_db.group_id", before: `${GROUP}data`, after: `${GROUP}DATA` },
    { at: "aws_db_instance.db_name", before: "ORCL", after: "orcl", beside: { engine: "oracle-ee" } },
  ],
  likely: pairs("acme_db.tier", ["PREMIUM", "Premium"]),
  doubted: pairs("acme_db.name", ["orders", "Orders"]),
  real: [
    { at: "aws_db_instance.db_name", before: "app", after: "App", beside: { engine: "postgres" } },
    ...pairs("acme_db.password", ["LetMeIn", "letmein"]),
    ...pairs("acme_db.tags.team", ["Web", "web"]),
  ],
});

const column = (type) => JSON.stringify([{ name: "total", type }]);

testRule("enum-alias", {
  proven: [
    ...pairs("google_bigquery_table.schema", [column("NUMERIC"), column("DECIMAL")]),
    {
      at: "postgresql_grant.privileges",
      before: ["CONNECT", "CREATE", "TEMPORARY"],
      after: ["ALL"],
      beside: { object_type: "database" },
    },
  ],
  likely: [...pairs("acme_db.disk_type", ["PD_SSD", "pd-ssd"]), ...pairs("acme_db.region", ["US_EAST_2", "us-east-2"])],
  doubted: pairs("acme_db.tier", ["TIER_BASIC", "BASIC"]),
  real: [...pairs("acme_db.kind", ["Storage", "StorageV2"]), ...pairs("acme_db.name", ["a_b", "a-b"])],
});

testRule("azure-location", {
  proven: pairs("azurerm_managed_disk.location", ["West Europe", "westeurope"]),
  real: pairs("azurerm_managed_disk.location", ["East US", "eastus2"]),
});

testRule("locale-spelling", {
  doubted: pairs("acme_db.collation", ["en-GB", "en_GB"]),
  real: pairs("acme_db.collation", ["en-GB", "en_US"]),
});

testRule("number-vs-string", {
  likely: pairs("acme_db.limit", ["2.0", "2"], [3, "3"], ["8.64e+07", "86400000"], [true, "true"]),
  real: [...pairs("acme_db.setting", ["1.10", "1.1"], ["9007199254740993", "9007199254740992"], ["0755", "755"])],
});

testRule("duration", {
  proven: pairs(
    "acme_db.ttl",
    ["1h0m0s", "1h"],
    ["PT1M", "P0DT0H1M0S"],
    ["P1Y", "P12M"],
    ["1.5h", "90m"],
    ["00:05:00", "PT5M"],
  ),
  likely: pairs("acme_db.ttl", ["86400", "24h"]),
  real: pairs("acme_db.ttl", ["P5M", "PT5M"], ["P1M", "P30D"], ["24", "24h"]),
});

testRule("quantity", {
  proven: [
    ...pairs("acme_db.memory", ["1536Mi", "1.5Gi"]),
    ...pairs("acme_db.limits.cpu", ["500m", "0.5"], ["1k", "1000"]),
  ],
  real: pairs("acme_db.limits.memory", ["400M", "400m"], ["1G", "1Gi"]),
});

testRule("timestamp", {
  proven: pairs("acme_db.expiry", ["2027-01-02T02:00:00Z", "2027-01-02T03:00:00.000+01:00"]),
  likely: pairs("acme_db.expiry", ["2027-01-02T10:00:00-07:00", "2027-01-02 10:00"]),
  real: pairs(
    "acme_db.expiry",
    ["2027-01-02T02:00:00Z", "2027-01-02T02:00:00+01:00"],
    ["2027-01-02T02:00:00.0001Z", "2027-01-02T02:00:00.0002Z"],
  ),
});

testRule("version-prefix", {
  likely: [
    ...pairs("acme_db.version", ["9.6.8", "9.6"], ["6.x", "6.2"]),
    { at: "acme_db.version", before: "7", after: "7.1", beside: { version_actual: "7.1.0" } },
  ],
  real: [
    ...pairs("acme_db.version", ["9.6", "9.6.8"], ["9.61", "9.6"], ["9.6.8", "9.6.9"]),
    { at: "acme_db.version", before: "6.x", after: "6.2", beside: { version_actual: "6.0.5" } },
  ],
});

testRule("dns-form", {
  likely: [
    ...pairs("acme_db.domain", ["example.com.", "example.com"], ["Example.COM.", "example.com"]),
    ...pairs("acme_dns_record.content", ['"v=1 ab" "cd"', "v=1 abcd"]),
  ],
  real: [
    ...pairs("acme_db.domain", ["example.com.", "example.co"]),
    ...pairs("acme_dns_record.content", ['"ab" "cd"', "ab cd"]),
  ],
});

testRule("trailing-slash", {
  likely: pairs("acme_db.root", ["s3://lake/events/", "s3://lake/events"]),
  real: [
    ...pairs("acme_db.root", ["s3://lake/events", "s3://lakeevents"]),
    ...pairs("acme_db.issuer", ["https://id.example.com", "https://id.example.com/"]),
  ],
});

testRule("ip-form", {
  proven: pairs("acme_db.range", ["2001:0db8:0074:0000:0000:0000:0000:0000/48", "2001:db8:74::/48"]),
  likely: pairs("acme_db.range", ["10.0.0.1", "10.0.0.1/32"]),
  real: pairs("acme_db.range", ["10.0.0.5/24", "10.0.0.0/24"], ["10.0.0.1", "10.0.0.1/31"]),
});
