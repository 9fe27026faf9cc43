import { testRule } from "../support/rule.ts";

const index = (non_key_attributes) => [{ name: "i", non_key_attributes }];
const ranked = (...priorities) => priorities.map((priority) => ({ priority, action: `a${priority}` }));

testRule("unordered-collection", {
  proven: [
    {
      at: "aws_dynamodb_table.global_secondary_index",
      before: index(["a", "b"]),
      after: index(["b", "a"]),
      inPlace: true,
    },
  ],
  likely: [
    { at: "acme_db.subnets", before: ["a", "b", "a"], after: ["a", "a", "b"] },
    { at: "acme_db.rules", before: ranked(1, 2), after: ranked(2, 1) },
    { at: "acme_db.zones", before: "a,b", after: "b,a" },
  ],
  real: [
    { at: "acme_db.subnets", before: ["a", "b", "a"], after: ["b", "a", "b"] },
    { at: "acme_db.args", before: ["a", "b"], after: ["b", "a"] },
    { at: "acme_db.sort_keys", before: ["a", "b"], after: ["b", "a"] },
    {
      at: "acme_db.peer",
      before: [
        { name: "a", port: 1 },
        { name: "b", port: 2 },
      ],
      after: [
        { name: "a", port: 2 },
        { name: "b", port: 1 },
      ],
    },
  ],
});

const tags = { at: "acme_db.tags", before: { a: "1" }, after: { a: "1", env: "dev" }, inPlace: true };

testRule("tags-vs-tags-all", {
  proven: [
    { ...tags, beside: { tags_all: { a: "1", env: "dev" } } },
    { at: "acme_db.tags_all", before: null, after: { a: "1" }, beside: { tags: { a: "1" } }, inPlace: true },
  ],
  real: [
    { ...tags, was: { tags_all: { a: "1" } }, becomes: { tags_all: { a: "1", env: "dev" } } },
    { ...tags, beside: { tags_all: { a: "1" } } },
  ],
});
