import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { Catalog } from "../../src/catalog/catalog.ts";
import { judge } from "../../src/judge/judge.ts";
import { findRemedies } from "../../src/remedies/remedies.ts";
import { Secrets } from "../../src/secrets/secrets.ts";
import { loadSource } from "../../src/configuration/load/source.ts";
import { recorded, ROOT } from "../support/process.ts";
import { readPlan } from "../support/read.ts";

/** What each edit of a kind replaces in a recorded case's source, and with what. */
function editsOf(name, kind) {
  const plan = readPlan(readFileSync(recorded(name), "utf8"));
  const source = loadSource(plan, { cwd: dirname(recorded(name)), repositoryRoot: ROOT });
  const catalog = new Catalog([]);
  const judged = judge(plan, source, { catalog, isStateful: () => undefined, isSecret: () => false });
  return findRemedies(judged, new Secrets(plan, catalog))
    .filter((remedy) => remedy.kind === kind)
    .flatMap(({ edits }) => edits)
    .map(({ range, text }) => [range.file.text.slice(range.start, range.end), text]);
}

test("an edit replaces the argument that is written differently, in its nested block too", () => {
  expect(editsOf("classic-dynamodb-gsi-reorder-3", "edit-config")).toMatchInlineSnapshot(`
    [
      [
        "non_key_attributes = ["total", "currency", "status"]",
        "non_key_attributes = ["currency", "status", "total"]",
      ],
    ]
  `);
});

test("an edit that drops an argument has no text", () => {
  expect(editsOf("deferred-data-source", "edit-config")).toMatchInlineSnapshot(`
    [
      [
        "depends_on = [terraform_data.bootstrap]",
        "",
      ],
    ]
  `);
});

test("an edit that adds a block replaces nothing", () => {
  expect(editsOf("rds-cluster-availability-zones", "ignore-changes")).toMatchInlineSnapshot(`
    [
      [
        "",
        "lifecycle {
      ignore_changes = [availability_zones]
    }",
      ],
    ]
  `);
});
