import { expect, test } from "vitest";
import { commentBody } from "../support/github-data.ts";
import { CREATE, LIST } from "../support/github.ts";
import { replyFaults, requestFaults } from "../support/openapi.ts";

const comment = commentBody("http://127.0.0.1:1", "example/infra", { id: 1, prNumber: 7, author: "writer", body: "" });

test.each([
  [() => requestFaults("GET /comments", {}, undefined), /not a route/],
  [() => requestFaults(LIST, { per_page: "many" }, undefined), /per_page.*must be integer/],
  [() => requestFaults(LIST, { sort: "created" }, undefined), /no parameter sort/],
  [() => requestFaults(CREATE, {}, { text: "" }), /required property 'body'.*no field text/],
  [() => replyFaults(CREATE, 200, comment), /never answers 200/],
  [() => replyFaults(CREATE, 201, { ...comment, user: { login: "writer" } }), /user must have required property/],
])("the check of the GitHub double finds a fault: %#", (check, fault) => {
  expect(check().join("; ")).toMatch(fault);
});
