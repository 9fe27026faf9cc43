import { expect, test } from "vitest";
import { said, disk, old, fresh } from "./moves-support.ts";

test("so do thousands of alike objects", () => {
  const changes = Array.from({ length: 2000 }, (_, index) => [
    old(`aws_ebs_volume.a[${index}]`, disk()),
    fresh(`aws_ebs_volume.b[${index}]`, disk()),
  ]);
  expect(new Set(said(...changes.flat()))).toEqual(new Set(["real/low/risky", "real/low"]));
});
