import { expect, test, vi } from "vitest";
import { factLines, parseFact } from "../../src/catalog/fact.ts";
import { RELEASES } from "../../src/catalog/files.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { report } from "../render/build.ts";
import { create, destroy, moduleOf, replace, reportOn, update } from "../support/plan.ts";
import { forced, remediesOf, reportBeside } from "../support/remedy.ts";

const NOTES = "https://github.com/hashicorp/terraform-provider-aws/releases/tag/v";
const FILES = forced("aws_fsx_lustre_file_system.a", "per_unit_storage_throughput", 125, 250);
const locking = (version, source = "hashicorp/aws") => ({
  source: { locked: new Map([[`registry.terraform.io/${source}`, version]]) },
});
const linksIn = (plan) => remediesOf(plan, "provider-version").map(({ releaseUrl }) => releaseUrl);

test.each([
  ["5.9.0", [`${NOTES}5.32.0`]],
  ["5.32.0", []],
  ["6.0.0", []],
])("with %s in the lock file", async (version, links) => {
  const files = {
    "main.tf": 'resource "aws_fsx_lustre_file_system" "a" {}\n',
    ".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/aws" {\n  version = "${version}"\n}\n`,
  };
  expect(linksIn(await reportBeside(files, [FILES], { module: moduleOf({ [FILES.address]: {} }) }))).toEqual(links);
});

test("nothing is offered without a lock file, for a fork, or for a tainted resource", () => {
  expect(linksIn(reportOn([FILES]))).toEqual([]);
  const fork = { ...FILES, provider_name: "registry.terraform.io/acme/aws" };
  expect(linksIn(reportOn([fork], {}, locking("5.0.0", "acme/aws")))).toEqual([]);
  expect(linksIn(reportOn([{ ...FILES, action_reason: "replace_because_tainted" }], {}, locking("5.0.0")))).toEqual([]);
});

test("the release has to cover all that forces the replacement", () => {
  const both = (name) =>
    replace(
      "aws_vpn_connection.a",
      { customer_gateway_id: "a", [name]: "b" },
      { customer_gateway_id: "c", [name]: "d" },
      ["customer_gateway_id", name],
    );
  expect(linksIn(reportOn([both("vpn_gateway_id")], {}, locking("3.0.0")))).toEqual([`${NOTES}3.72.0`]);
  expect(linksIn(reportOn([both("type")], {}, locking("3.0.0")))).toEqual([]);
});

test("a fixed difference leads for a spurious change, and is not offered for a real one", () => {
  const logs = (after) => {
    const name = "enabled_cloudwatch_logs_exports";
    return reportOn(
      [update("aws_db_instance.a", { [name]: ["audit", "error"] }, { [name]: after })],
      {},
      locking("3.1.0"),
    );
  };
  expect(logs(["error", "audit"]).changes[0].remedies[0]).toMatchObject({
    releaseUrl: `${NOTES}3.9.0`,
    summary: expect.stringContaining("from 3.1.0 to 3.9.0 may avoid this change"),
  });
  expect(linksIn(logs(["general"]))).toEqual([]);
});

test("a proven `moved` block stays first", () => {
  const values = (identifier) => ({ identifier, engine: "postgres" });
  const changes = [
    replace("aws_db_instance.a[0]", values("one"), values("two"), ["identifier"]),
    destroy("aws_db_instance.a[1]", values("two"), { action_reason: "delete_because_count_index" }),
    create('aws_db_instance.a["one"]', values("one")),
  ];
  const { remedies } = reportOn(changes, {}, locking("4.0.0")).changes.find(({ action }) => action === "replace");
  expect(remedies.map(({ kind }) => kind)).toEqual(["moved", "provider-version"]);
});

test.each([FILES, forced("aws_vpn_connection.a", "customer_gateway_id", "a", "b")])(
  "the comment shows the advice for a deliberate replacement of $type that passes",
  (change) => {
    const plan = reportOn([change], {}, locking("3.0.0"));
    const origin = { kind: "edit", summary: "This pull request edits it.", ids: [] };
    const passing = report({ ...plan, changes: plan.changes.map((one) => ({ ...one, origin })) }, "unasked");
    expect(passing.plans[0].changes[0].blocking).toBeFalsy();
    const unfolded = renderMarkdown(passing).replace(/<details[^]*?<\/details>/g, "");
    expect(unfolded).toMatch(/\*\*Fix:\*\* Upgrading .* may avoid this replacement/);
    expect(unfolded).toContain(`[Release notes](<${NOTES}`);
  },
);

test("a link in a saved report is shown only if it leads to a release", () => {
  const plan = reportOn([FILES], {}, locking("5.0.0"));
  plan.changes[0].remedies[0].releaseUrl = "https://example.com/";
  expect(renderMarkdown(report(plan, "never"))).not.toContain("example.com");
});

test("facts from changelogs change nothing in a report but its remedies", async () => {
  const changes = factLines(RELEASES)
    .filter((_, at) => at % 7 === 0)
    .map(parseFact)
    .flatMap(({ type, attribute }, at) => {
      const path = attribute.replaceAll(".", ".0.");
      const holding = (value) => attribute.split(".").reduceRight((inner, name) => [{ [name]: inner }], value)[0];
      return [
        replace(`${type}.r${at}`, holding("a"), holding(at % 2 ? "A" : "b"), [path]),
        update(`${type}.u${at}`, holding(at % 2 ? null : "a"), holding("A")),
      ];
    });
  const names = ["aws", "azurerm", "google"];
  const source = { locked: new Map(names.map((name) => [`registry.terraform.io/hashicorp/${name}`, "0.1.0"])) };
  const known = reportOn(changes, {}, { source });

  vi.resetModules();
  vi.doMock("../../src/catalog/files.ts", async (original) => ({ ...(await original()), RELEASES: "" }));
  const unknown = (await import("../support/plan.ts")).reportOn(changes, {}, { source });
  vi.doUnmock("../../src/catalog/files.ts");

  expect(linksIn(known).length).toBeGreaterThan(linksIn(unknown).length + 40);
  expect(known.changes.some(({ fingerprint }) => fingerprint)).toBe(true);
  const gated = (plan) => report(plan, "stateful").plans[0].changes.map((one) => ({ ...one, remedies: [] }));
  expect(gated(known)).toEqual(gated(unknown));
}, 60_000);
