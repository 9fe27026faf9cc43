import { expect, test } from "vitest";
import { create, destroy, update } from "../support/plan.ts";
import { changeOf } from "./support.ts";

const TYPE = "aws_s3_bucket_lifecycle_configuration";
const USUAL = { name: "a", status: "Enabled", prefix: "tmp/", days: 1 };

const source = ({ name, status, prefix, days }) => ({
  "main.tf": `resource "${TYPE}" "${name}" {
  bucket = "logs"
  rule {
    id     = "r"
    status = "${status}"
    filter {
      prefix = "${prefix}"
    }
    expiration {
      days = ${days}
    }
  }
}
`,
});
const values = ({ status, prefix, days }) => ({
  bucket: "logs",
  rule: [{ id: "r", status, filter: [{ prefix }], expiration: [{ days }] }],
});

test.each([
  ["enabled", { status: "Disabled" }, {}],
  ["widened", { prefix: "tmp/old/" }, {}],
  ["renamed and shortened", { days: 365 }, { name: "b" }],
])(
  "a rule that is %s passes only if the edit does that",
  async (_, was, now) => {
    const [old, fresh] = [
      { ...USUAL, ...was },
      { ...USUAL, ...now },
    ];
    const changes =
      fresh.name === old.name
        ? [update(`${TYPE}.a`, values(old), values(fresh))]
        : [create(`${TYPE}.b`, values(fresh)), destroy(`${TYPE}.a`, values(old))];
    const head = { ...source(fresh), "other.txt": "edited" };
    expect(await changeOf(source(old), head, changes)).toMatchObject({
      blocking: false,
      weakens: [{ origin: "edit" }],
    });
    expect(await changeOf(source(USUAL), head, changes)).toMatchObject({
      blocking: true,
      weakens: [{ origin: "pending" }],
    });
  },
  30_000,
);
