import { expect, test } from "vitest";
import { releasesIn } from "../../scripts/catalog/changelog.js";
import { fieldsOf } from "../../scripts/catalog/schema.js";

const argument = { type: "string", optional: true };
const FIELDS = fieldsOf({
  attributes: { size: argument, tier: argument, arn: { type: "string", computed: true } },
  block_types: { disk: { nesting_mode: "list", block: { attributes: { size: argument, speed: argument } } } },
});
const read = (text) =>
  releasesIn(text, (type) => (type === "aws_box" ? [FIELDS] : [])).map(
    ({ attribute, kind, version }) => `${attribute} ${kind} ${version}`,
  );

test.each([
  ["resource/aws_box: `size` and `tier` can now be updated", ["size in-place-from", "tier in-place-from"]],
  ["`aws_box` - `size` in the `disk` block no longer forces a new resource", ["disk.size in-place-from"]],
  ["boxes: added in-place update for `speed` in `aws_box`", ["disk.speed in-place-from"]],
  ["resource/aws_box: Remove [ForceNew](https://example.com) from `disk.0.speed`", ["disk.speed in-place-from"]],
  ["resource/aws_box: Fix a perpetual diff in `size` when `tier` is set", ["size diff-fixed-in"]],
  ["resource/aws_box: `size` now forces a new resource", []],
  ["resource/aws_box: `size` can't be updated in place", []],
  ["resource/aws_box: Fix drift detection for `size`", []],
  ["resource/aws_box: Fix a diff in `colour` and `arn`", []],
  ["resource/aws_bag: Fix a diff in `size` beside `aws_box`", []],
  ["data-source/aws_box: Fix a diff in `size`", []],
])("%s", (line, facts) => {
  expect(read(`## 1.2.0 (May 1)\r\n\r\n* ${line}\r\n`)).toEqual(facts.map((one) => `${one} 1.2.0`));
});

test.each(["1.3.0 (Unreleased)", "2.0.0-beta.1"])("%s is no release", (heading) => {
  expect(read(`## ${heading}\n* resource/aws_box: Fix a diff in \`size\`\n`)).toEqual([]);
});
