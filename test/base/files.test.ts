import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Refused } from "../../src/configuration/load/failure.ts";
import { InputError } from "../../src/errors.ts";
import { BLOB, repositoryWith } from "../support/git.ts";
import { folderWith } from "../support/process.ts";
import { baseIn, forgeOf } from "./support.ts";

const baseOf = ({ cwd, first }, baseRef = first) => baseIn(cwd, { baseRef });
const DATABASE = 'resource "aws_db_instance" "a" {}\n';

test("what git has on either side is the base's, and all else is the disk's", async () => {
  const binary = Buffer.from([0xff, 0, 0xfe, 10]);
  const repository = repositoryWith({ ".gitignore": ".terraform", edited: "1", dirty: "1", "gone/a": "1", binary });
  repository.commit({ edited: "2", "gone/a": null, added: "2", "new/a": "2", "mixed/a": "2", binary: "2" });
  repository.write({ dirty: "2", ".terraform/a": "job", generated: "job", "mixed/generated": "job" });
  const base = await baseOf(repository);
  const texts = { edited: "1", dirty: "1", "gone/a": "1", added: undefined, "new/a": undefined, generated: "job" };
  for (const [path, text] of Object.entries(texts)) expect([path, await base.text(path)]).toEqual([path, text]);
  expect(await base.text(".terraform/a")).toBe("job");
  expect(Buffer.from(await base.read("binary"))).toEqual(binary);
  expect((await base.names(".")).join(" ")).toBe(
    ".git/ .gitignore .terraform/ binary dirty edited generated gone/ mixed/",
  );
  expect([await base.names("mixed"), await base.names("new")]).toEqual([["generated"], []]);
  for (const path of ["gone/a", "added"]) expect(await base.isTracked(path)).toBe(true);
  expect(await base.isTracked("generated")).toBe(false);
  await expect(base.read("gone")).rejects.toThrow(Refused);
});

test("a file that is not added yet is the head's if blocks were moved into it", async () => {
  const repository = repositoryWith({ "main.tf": DATABASE });
  const made = { "backend.tf": "locals {\n  a = 1\n}\n", "a_override.tf": DATABASE };
  repository.write({ "main.tf": null, "database.tf": DATABASE, ...made });
  const base = await baseOf(repository);
  expect(await base.names(".")).toEqual([".git/", "a_override.tf", "backend.tf", "main.tf"]);
  expect(await base.text("database.tf")).toBeUndefined();
  expect([await base.isTracked("database.tf"), await base.isTracked("backend.tf")]).toEqual([true, false]);
});

test.skipIf(process.platform === "win32")("links lead where they did at the base", async () => {
  const repository = repositoryWith({ "one/a": "1", "two/a": "2", "two/b": "2", "plain/a": "plain" });
  const link = (target, path) => {
    rmSync(join(repository.cwd, path), { force: true, recursive: true });
    symlinkSync(target, join(repository.cwd, path));
  };
  link("one", "current");
  link("loop", "loop");
  const before = repository.commit();
  link("two", "current");
  link("two", "plain");
  repository.commit({ "one/a": "edited" });
  link("one", "untracked");
  const base = await baseOf(repository, before);
  for (const folder of ["current", "untracked"]) expect(await base.text(`${folder}/a`)).toBe("1");
  expect([await base.names("plain"), await base.text("plain/b")]).toEqual([["a"], undefined]);
  await expect(base.read("loop")).rejects.toThrow(Refused);
  const outside = join(folderWith(), "checkout");
  symlinkSync(repository.cwd, outside);
  expect(await (await baseIn(outside, { baseRef: before })).text("current/a")).toBe("1");
});

test("a filter is never run, and makes no file look edited", async () => {
  const repository = repositoryWith({ ".gitattributes": "*.key filter=crypt\n" });
  const ran = join(folderWith(), "ran").replaceAll("\\", "/");
  repository.git("config", "filter.crypt.clean", `touch ${ran}; tr a-z n-za-m`);
  repository.git("config", "filter.crypt.smudge", `touch ${ran}; tr a-z n-za-m`);
  const before = repository.commit({ "same.key": "same", "edited.key": "old", "dirty.key": "old" });
  repository.commit({ "edited.key": "new" });
  repository.write({ "dirty.key": "newer" });
  rmSync(ran);
  const base = await baseOf(repository, before);
  expect(await base.text("same.key")).toBe("same");
  for (const path of ["edited.key", "dirty.key"]) await expect(base.read(path)).rejects.toThrow(Refused);
  expect(existsSync(ran)).toBe(false);

  repository.commit({ ".gitattributes": null });
  await expect((await baseOf(repository, before)).read("edited.key")).rejects.toThrow(Refused);
});

test("the base's files get the line endings and the `$Id$` that a checkout gives them", async () => {
  const files = { ".gitattributes": "id ident\n", id: "$Id$\n", same: "a\n", edited: "a\nb\n" };
  const repository = repositoryWith(files);
  repository.commit({ edited: "a\nc\n" });
  const checkout = repository.clone("--config", "core.autocrlf=true");
  const base = await baseIn(checkout, { baseRef: repository.first });
  expect([await base.text("same"), await base.text("edited")]).toEqual(["a\r\n", "a\r\nb\r\n"]);
  expect(await base.text("id")).toBe(readFileSync(join(checkout, "id"), "utf8"));

  repository.commit({ same: "a\r\n" });
  expect(await (await baseOf(repository)).text("same")).toBe("a\n");
});

test("a submodule is read from the disk only at the base's commit", async () => {
  const repository = repositoryWith({ a: "" });
  repository.write({ "inner/a": "1" });
  const inner = repositoryWith({}, join(repository.cwd, "inner"));
  const before = repository.commit();
  expect(await (await baseOf(repository, before)).text("inner/a")).toBe("1");
  inner.commit({ a: "2" });
  const base = await baseOf(repository, before);
  await expect(base.read("inner/a")).rejects.toThrow(Refused);
  await expect(base.names("inner")).rejects.toThrow(Refused);
  expect(await (await baseOf(repository)).text("inner/a")).toBeUndefined();
});

async function partialClone() {
  const repository = repositoryWith({
    "in/a.tf": "a",
    "in/b.tf": "b",
    "in/same.tf": "",
    "in/c.zip": "c",
    "out/d": "d",
  });
  repository.commit({ "in/a.tf": "1", "in/b.tf": "2", "in/c.zip": "3", "out/d": "4" });
  const checkout = repository.clone("--filter=blob:none", "--sparse");
  repository.git("-C", checkout, "sparse-checkout", "set", "in");
  const { github, remoteFor } = await forgeOf(repository);
  const open = (remote) => baseIn(checkout, { baseRef: repository.first, remote });
  return { github, checkout, open, base: await open(remoteFor({})) };
}

test("what a partial clone lacks comes from the forge, with the edited files of its kind beside it", async () => {
  const { github, base, open } = await partialClone();
  expect([await base.text("in/same.tf"), await base.text("out/d"), github.requests]).toEqual(["", undefined, []]);
  expect([await base.text("in/a.tf"), github.requests]).toEqual(["a", [BLOB, BLOB]]);
  expect([await base.text("in/b.tf"), github.requests.length]).toEqual(["b", 2]);
  await expect((await open(undefined)).read("in/a.tf")).rejects.toThrow("partial clone");
});

test("work that catches every error still gets the file, or fails with the forge", async () => {
  const { github, base, checkout } = await partialClone();
  const guarded = (path) => () => {
    try {
      return String(base.files.read(join(checkout, path)));
    } catch {
      return "no file";
    }
  };
  expect(await base.objects.during(guarded("in/a.tf"))).toBe("a");
  github.fail(BLOB, 403);
  await expect(base.objects.during(guarded("in/c.zip"))).rejects.toThrow(InputError);
});
