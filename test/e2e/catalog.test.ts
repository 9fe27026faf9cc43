import { expect, it } from "vitest";
import { readFacts } from "../../scripts/catalog/product.js";
import { verify } from "../../scripts/catalog/verify.js";
import "./lab.ts";

it("names only types and attributes that the providers have, and lists what it cannot check", async ({ annotate }) => {
  const { checked, wrong, unconfirmed, unchecked } = verify(readFacts());
  await annotate(`Checked: ${checked} facts.`);
  await annotate(`Unchecked, no schema: ${[...unchecked].map(([name, count]) => `${name} (${count})`).join(", ")}.`);
  await annotate(["Unchecked, in no build here:", ...unconfirmed].join("\n"));
  expect(wrong).toEqual([]);
  expect(checked).toBeGreaterThan(0);
});

function outcomeOf(fact) {
  const { checked, wrong, unconfirmed } = verify([{ at: "line", attribute: "", when: "", source: "docs", ...fact }]);
  return checked > 0 ? "checked" : wrong.length > 0 ? "wrong" : unconfirmed.length > 0 ? "unconfirmed" : "unchecked";
}

it.each([
  ["checked", { type: "aws_{db_instance,rds_*}", attribute: "{engine,tags.team}", when: "engine=oracle*" }],
  ["checked", { type: "aws_ecs_task_definition", attribute: "container_definitions>portMappings.protocol" }],
  ["wrong", { type: "aws_{db_instance,db_instanse}" }],
  ["wrong", { type: "aws_nothing_*" }],
  ["wrong", { type: "aws_db_instance", attribute: "{engine,enjin}" }],
  ["wrong", { type: "aws_db_instance", attribute: "engine.name" }],
  ["wrong", { type: "aws_db_instance", attribute: "port>name" }],
  ["wrong", { type: "aws_db_instance", attribute: "engine", when: "enjin=oracle*" }],
  ["wrong", { type: "aws_db_instance", attribute: "name" }],
  ["checked", { type: "aws_db_instance", attribute: "name", source: "aws 3.4.0 docs" }],
  ["wrong", { type: "aws_db_instance", attribute: "enjin", source: "aws 3.4.0 docs" }],
  ["unconfirmed", { type: "aws_db_instance", attribute: "enjin", source: "aws 0.1.0 docs" }],
  ["unconfirmed", { type: "*", attribute: "enjin" }],
  ["wrong", { type: "{aws_db_instanse,awscc_rds_db_instance}" }],
  ["unchecked", { type: "awscc_dynamodb_table" }],
])("says %s of %j", (outcome, fact) => {
  expect(outcomeOf(fact)).toBe(outcome);
});
