import { expect, test } from "vitest";
import { database, recased } from "../support/fixing.ts";
import { variable, call, fixed } from "./proof-support.ts";

/** Each is a module's expression, and what it gives for an input. They are read back without the evaluator. */
const FORMS = { "var.name": (name) => name, '"DB${var.name}"': (name) => `DB${name}`, '"FIXED"': () => "FIXED" };

function valueOf(expression, name) {
  const [, inner] = /^lower\((.*)\)$/.exec(expression) ?? [];
  if (inner !== undefined) return valueOf(inner, name).toLowerCase();
  return expression === "var.name" ? name : JSON.parse(expression).replace("${var.name}", name);
}

test("in generated repositories, a fix gives the stored value and changes no other", async () => {
  let seed = 18;
  const pick = (all) => all[(seed = (seed * 48271) % 2147483647) % all.length];
  const outcomes = new Set();
  for (let round = 0; round < 60; round++) {
    const form = pick(Object.keys(FORMS));
    const callers = ["main.tf", ...pick([[], ["b/main.tf"], ["b/main.tf", "c/main.tf"], ["twin.tf"]])];
    const files = { "db/main.tf": variable("name") + database("this", form) };
    for (const [index, file] of callers.entries()) {
      const name = `"${index === 0 ? "ORDERS" : pick(["ORDERS", "USERS", "users"])}"`;
      const text = call(file.includes("/") ? "../db" : "./db", name);
      files[file] = file === "twin.tf" ? text.replace('"db"', '"twin"') : text;
    }
    const values = (all) =>
      callers.map((file) =>
        valueOf(/db_name = (.*)/.exec(all["db/main.tf"])[1], /name +=  ?"(.*)"/.exec(all[file])[1]),
      );
    const [planned, ...others] = values(files);
    const stored = planned.toLowerCase();
    const { edited } = await fixed(files, [recased("this", { module: "module.db.", value: stored })]);
    const after = { ...files, ...edited };
    expect(values(after)).toEqual([Object.keys(edited).length > 0 ? stored : planned, ...others]);
    expect(after["db/main.tf"].includes("var.name")).toBe(form.includes("var.name"));
    if (callers.length === 1 || form === "var.name") expect(values(after)[0]).toBe(stored);
    outcomes.add(Object.keys(edited).join());
  }
  expect([...outcomes].sort()).toEqual(["", "db/main.tf", "main.tf"]);
});
