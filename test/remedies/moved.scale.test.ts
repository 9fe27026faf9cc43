import { expect, test } from "vitest";
import { reportOn } from "../support/plan.ts";
import { GONE, old, fresh, slid, stepsOf } from "./moved-support.ts";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();

test.each([
  ["renames", (at) => [old(`aws_s3_bucket.a${at}`, `b${at}`, GONE), fresh(`aws_s3_bucket.b${at}`, `b${at}`)]],
  ["new keys", (at) => [old(`aws_s3_bucket.a[${at}]`, `b${at}`), fresh(`aws_s3_bucket.a["b${at}"]`, `b${at}`)]],
  ["shifted indexes", (at, count) => slid(`aws_s3_bucket.a[${at}]`, `b${at}`, `b${(at + 1) % count}`)],
])("5,000 %s all get a block, in a report of linear size", (_, changesAt) => {
  const reportFor = (count) => reportOn(many(count, (at) => changesAt(at, count)));
  const report = reportFor(5000);
  expect(stepsOf(report)).toHaveLength(5000);
  expect(JSON.stringify(report).length).toBeLessThan(2.3 * JSON.stringify(reportFor(2500)).length);
});
