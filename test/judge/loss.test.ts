import { expect, test } from "vitest";
import { teamFacts } from "../../src/settings/config/team.ts";
import { destroy, reportOn } from "../support/plan.ts";

function nounOf(type, before = {}, isStateful = undefined) {
  const team = { ...teamFacts({}), isStateful: () => isStateful };
  return reportOn([destroy(`${type}.main`, before)], {}, { team }).changes[0].loss?.noun;
}

test("the catalog comes before the guess", () => {
  expect(nounOf("acme_cluster")).toBe("cluster");
  expect(nounOf("databricks_cluster")).toBeUndefined();
  expect(nounOf("gitlab_project")).toBe("repository");
});

test("a team's word comes before both", () => {
  expect(nounOf("aws_db_instance", {}, false)).toBeUndefined();
  expect(nounOf("acme_database", {}, false)).toBeUndefined();
  expect(nounOf("aws_db_instance", {}, true)).toBe("database");
  expect(nounOf("databricks_cluster", {}, true)).toBe("cluster");
  expect(nounOf("acme_policy", {}, true)).toBe("data store");
});

test.each([
  ["kubernetes_manifest", { manifest: { kind: "PersistentVolumeClaim" } }, "disk"],
  ["kubernetes_manifest", { manifest: null, object: { kind: "Namespace" } }, "namespace"],
  ["kubernetes_manifest", { manifest: { kind: "Deployment" } }, undefined],
  ["kubectl_manifest", { kind: "KafkaTopic" }, "stream"],
  ["kubectl_manifest", { kind: "ClusterRole" }, undefined],
])("%s is stateful by what it holds: %j", (type, before, noun) => {
  expect(nounOf(type, before)).toBe(noun);
});
