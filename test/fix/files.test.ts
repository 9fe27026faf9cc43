import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { database, fixable, recased } from "../support/fixing.ts";
import { create, destroy, planText, UNKNOWN, update } from "../support/plan.ts";
import { folderWith } from "../support/process.ts";
import { forced } from "../support/remedy.ts";
import { fails, prints, standIn } from "../support/stand-in.ts";

const COMMENTED = `# Orders\nresource "aws_db_instance" "a" {\n  engine  = "oracle-se2" # old\n  db_name = "ORDERS" # kept\n}\n`;
const TWO = { "a.tf": database("a"), "b.tf": database("b") };
const both = () => fixable(TWO, [recased("a"), recased("b")]);
const expectUntouched = (root) => expect([root.read("a.tf"), root.read("b.tf")]).toEqual(Object.values(TWO));

test.each([
  ["comments", (text) => text],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text) => `\uFEFF${text}`],
  ["no last newline", (text) => text.trimEnd()],
  ["wide characters", (text) => `# 注文 🚀\n${text}`],
])("an edit keeps %s, and a second run changes nothing", async (_, saved) => {
  const root = fixable({ "main.tf": saved(COMMENTED) }, [recased("a")]);
  chmodSync(join(root.cwd, "main.tf"), 0o640);
  expect(await root.fix()).toMatchObject({ code: 0, said: expect.stringContaining("Fixed aws_db_instance.a") });
  await root.fix();
  expect(root.read("main.tf")).toBe(saved(COMMENTED.replace("ORDERS", "orders")));
  expect(statSync(join(root.cwd, "main.tf")).mode & 0o777).toBe(0o640);
  expect(root.names()).toEqual([".git", "main.tf", "plan.json"]);
});

test("a moved block is added once, in the file's line endings", async () => {
  const values = { bucket: "uploads", id: "uploads", region: "eu-west-1" };
  const gone = destroy("aws_s3_bucket.old", values, { action_reason: "delete_because_no_resource_config" });
  const source = 'resource "aws_s3_bucket" "new" {\r\n  bucket = "uploads"\r\n}\r\n';
  const root = fixable({ "main.tf": source }, [gone, create("aws_s3_bucket.new", { ...values, id: UNKNOWN })]);
  expect((await root.fix()).code).toBe(0);
  await root.fix();
  expect(root.read("main.tf")).toBe(
    `moved {\r\n  from = aws_s3_bucket.old\r\n  to   = aws_s3_bucket.new\r\n}\r\n\r\n${source}`,
  );
});

test("--dry-run changes nothing, and prints a patch that git applies", async () => {
  const root = both();
  const { code, patch } = await root.fix("--dry-run");
  expect(code).toBe(0);
  expectUntouched(root);
  execFileSync("git", ["apply"], { cwd: root.cwd, input: patch });
  expect([root.read("a.tf"), root.read("b.tf")]).toEqual(["a", "b"].map((name) => database(name, '"orders"')));
});

test("a doubtful remedy and ignore_changes need the address", async () => {
  const source = 'resource "terraform_data" "a" {\n  triggers_replace = "1"\n}\n';
  const open = () => fixable({ "main.tf": source }, [forced("terraform_data.a", "triggers_replace", 1, "1")]);
  const [plain, named, ignored] = [open(), open(), open()];
  expect((await plain.fix()).said).toContain("add --address terraform_data.a");
  expect(plain.read("main.tf")).toBe(source);
  await named.fix("--address", "terraform_data.a");
  expect(named.read("main.tf")).toBe(source.replace('"1"', "1"));
  await ignored.fix("--ignore-changes", "terraform_data.a");
  expect(ignored.read("main.tf")).toContain("ignore_changes = [triggers_replace]");
  expect(await plain.fix("--address", "terraform_data.b")).toMatchObject({ code: 2 });
});

test("a secret is neither written nor printed", async () => {
  const marks = { before_sensitive: { db_name: true }, after_sensitive: { db_name: true } };
  const source = database("a", '"MADEUP7F3K"');
  const root = fixable({ "main.tf": source }, [recased("a", { value: "madeup7f3k", ...marks })]);
  const results = [await root.fix("--dry-run"), await root.fix()];
  expect(JSON.stringify(results)).not.toMatch(/madeup/i);
  expect(results[1].code).toBe(1);
  expect(root.read("main.tf")).toBe(source);
});

test("a source that is not the planned one is left, with every other file", async () => {
  const resources = ["a", "b"].map((name) => ({
    ...{ address: `aws_db_instance.${name}`, mode: "managed", type: "aws_db_instance", name },
    expressions: { db_name: { constant_value: "ORDERS" } },
  }));
  const files = { ...TWO, "b.tf": database("b", '"other"') };
  const root = fixable(files, [recased("a"), recased("b")], { configuration: { root_module: { resources } } });
  expect(await root.fix()).toMatchObject({ code: 2, said: expect.stringContaining("Plan again") });
  expect([root.read("a.tf"), root.read("b.tf")]).toEqual(Object.values(files));
});

test("a link out of the repository is not written through", async () => {
  const outside = join(folderWith({ "b.tf": database("b") }), "b.tf");
  const root = fixable({ "a.tf": database("a") }, [recased("a"), recased("b")]);
  symlinkSync(outside, join(root.cwd, "b.tf"));
  expect((await root.fix()).code).not.toBe(0);
  expect(readFileSync(outside, "utf8")).toBe(database("b"));
});

test("a downloaded module is not written", async () => {
  const Modules = [{ Key: "db", Source: "example/db/aws", Dir: ".terraform/modules/db" }];
  const files = {
    "main.tf": 'module "db" {\n  source = "example/db/aws"\n}\n',
    ".terraform/modules/modules.json": JSON.stringify({ Modules }),
    ".terraform/modules/db/main.tf": database("a"),
  };
  const root = fixable(files, [recased("a", { module: "module.db." })]);
  expect(await root.fix()).toMatchObject({ code: 1, said: expect.stringContaining("Skipped module.db") });
  expect(root.read(".terraform/modules/db/main.tf")).toBe(database("a"));
});

test("if one file cannot be written, none is", async () => {
  const root = both();
  mkdirSync(join(root.cwd, ".b.tf.plansift-new"));
  expect((await root.fix()).code).toBe(2);
  expectUntouched(root);
});

const showing = (changes) => `if (args[0] === "show") ${prints(join(folderWith({ plan: planText(changes) }), "plan"))}`;

test("--verify passes the arguments on, and says what went and what remains", async () => {
  const root = both();
  const calls = standIn(join(root.cwd, "bin/terraform"), showing([update("aws_sqs_queue.q", { a: 1 }, { a: 2 })]));
  const { code, said } = await root.fix("--verify", "--", "-var", "a=b c");
  expect(code).toBe(0);
  expect(said).toContain("Gone: aws_db_instance.a (replace) and aws_db_instance.b (replace).");
  expect(said).toContain("Remaining: aws_sqs_queue.q (update).");
  expect(calls()[0]).toMatchObject({ cwd: root.cwd, args: expect.arrayContaining(["plan", "-var", "a=b c"]) });
});

test.each([
  ["fails", () => fails("made-up-7f3k")],
  ["loses more", () => showing([destroy("aws_s3_bucket.logs", { id: "logs" })])],
])("--verify puts the files back if the plan %s", async (_, body) => {
  const root = both();
  standIn(join(root.cwd, "bin/terraform"), body());
  const { code, said } = await root.fix("--verify");
  expect({ code, said }).toEqual({ code: 2, said: expect.stringContaining("were restored") });
  expect(said).not.toContain("made-up");
  expectUntouched(root);
});
