// Roots in which `plansift fix` has one remedy for each block.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plan, replace, times } from "./shapes.js";

function write(folder, blocks, changes) {
  mkdirSync(join(folder, ".git"), { recursive: true });
  writeFileSync(join(folder, "main.tf"), blocks.join("\n"));
  writeFileSync(join(folder, "plan.json"), JSON.stringify(plan(changes)));
  return folder;
}

const bucket = (name, actions, before, after) => ({
  address: `aws_s3_bucket.${name}`,
  mode: "managed",
  type: "aws_s3_bucket",
  name,
  provider_name: "registry.terraform.io/hashicorp/aws",
  change: { actions, before, after, after_unknown: after ? { id: true } : {} },
});

function renames(folder, count) {
  const block = (index) => `resource "aws_s3_bucket" "new${index}" {
  bucket = "bucket-${index}"
}

moved {
  from = aws_s3_bucket.first${index}
  to   = aws_s3_bucket.old${index}
}
`;
  const changes = times(count, (index) => {
    const values = { bucket: `bucket-${index}`, force_destroy: false };
    return [
      bucket(`old${index}`, ["delete"], { id: values.bucket, ...values }, null),
      bucket(`new${index}`, ["create"], null, values),
    ];
  });
  return write(folder, times(count, block), changes.flat());
}

function edits(folder, count) {
  const block = (index) => `locals {
  name${index} = "orders${index}"
}

resource "aws_db_instance" "d${index}" {
  db_name = local.name${index}
}
`;
  const changes = times(count, (index) => {
    const [before, after] = [`ORDERS${index}`, `orders${index}`].map((db_name) => ({ engine: "oracle-se2", db_name }));
    return replace(`aws_db_instance.d${index}`, before, after, "db_name");
  });
  return write(folder, times(count, block), changes);
}

/** Each writes a repository into a new folder, and gives that folder. */
export const FIXES = { renames, "proven edits": edits };
