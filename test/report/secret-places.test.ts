import { expect, test } from "vitest";
import { update } from "../support/plan.ts";
import { printed } from "./secret-places-support.ts";

test.each([
  ["on its line", "DB_PASSWORD=Zq81xVt4"],
  ["where it is used again", "DB_PASSWORD=Zq81xVt4\nmysql -u app -p Zq81xVt4"],
  ["below its name", "  password: |\n    Zq81xVt4"],
  ["in quotes that run on", 'TOKEN="first\nZq81xVt4"'],
  ["in a URL", "connect postgres://app:Zq81xVt4@db.example.com"],
])("a secret that only its form gives away is hidden %s, and the rest is shown", (_, lines) => {
  const output = printed([update("acme_a.b", { script: null }, { script: `#!/bin/sh\nstart-up\n${lines}\n` })]);
  expect([output.includes("Zq81xVt4"), output.includes("start-up")]).toEqual([false, true]);
});
