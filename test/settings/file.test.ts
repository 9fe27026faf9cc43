import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { loadConfig } from "../../src/settings/config/config.ts";
import { parseConfig } from "../../src/settings/config/parse.ts";
import { folderWith } from "../support/process.ts";
import { DOCUMENTED } from "./documented.ts";

function load(files, named = undefined) {
  const folder = folderWith(files);
  return loadConfig(named, folder, folder);
}
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

describe("reading", () => {
  test.each([
    ["a byte order mark", `\uFEFF${DOCUMENTED}`],
    ["PowerShell's UTF-16", utf16(DOCUMENTED.replaceAll("\n", "\r\n"))],
    ["big-endian UTF-16", utf16(DOCUMENTED).swap16()],
    ["UTF-16 without a byte order mark", Buffer.from(DOCUMENTED, "utf16le")],
    ["document markers", `---\n${DOCUMENTED}...\n`],
    ["JSON indented with tabs", JSON.stringify(parse(DOCUMENTED), null, "\t")],
    ["a tab after a colon", DOCUMENTED.replace("reason: ", "reason:\t")],
    ["a quoted date", DOCUMENTED.replace("2030-06-30", '"2030-06-30"')],
    ["no-break spaces", DOCUMENTED.replaceAll("  ", "\u00a0\u00a0").replace("reason: ", "reason:\u00a0")],
    ["YAML 1.1", `%YAML 1.1\n---\n${DOCUMENTED}`],
    ["one string for a list", DOCUMENTED.replace("[ami]", "ami")],
    ["a merge key", DOCUMENTED.replace("attributes: [ami]", "<<: { attributes: [ami] }")],
  ])("takes %s", async (_, content) => {
    expect((await load({ ".github/plansift.yml": content })).allow).toEqual([
      {
        address: ["aws_instance.runner"],
        attributes: ["ami"],
        reason: "Runners take the new image every week.",
        expires: "2030-06-30",
      },
    ]);
  });

  test.each(["", "# Nothing yet.\n", "---\n"])("takes %j as no settings", async (content) => {
    for (const name of [".github/plansift.yaml", ".plansift.yml"])
      expect(await load({ [name]: content })).toEqual({ version: 1 });
  });

  test("takes an entry that many others merge, and their own keys win", async () => {
    const copies = Array.from({ length: 500 }, (_, n) => `  - { type: t_${n}, <<: [*base, { reason: later }] }`);
    const text = ["version: 1", "allow:", "  - &base { type: a_b, attributes: [ami], reason: Weekly }", ...copies];
    const { allow } = await load({ ".github/plansift.yml": text.join("\n") });
    expect(allow.at(-1)).toEqual({ type: ["t_499"], attributes: ["ami"], reason: "Weekly" });
  });

  test("refuses a file that is far too large", async () => {
    await expect(load({ ".github/plansift.yml": "#".repeat(2 ** 20 + 1) })).rejects.toThrow(/larger than the 1 MiB/);
  });

  test("needs no file, unless one is named", async () => {
    expect(await load({})).toBeUndefined();
    await expect(load({}, "team.yml")).rejects.toThrow(/`team.yml`: There is no such config file/);
    await expect(load({ "team/a": "" }, "team")).rejects.toThrow(/This is a folder/);
  });

  test("does not choose between two default files", async () => {
    await expect(load({ ".github/plansift.yml": "", ".github/plansift.yaml": "" })).rejects.toThrow(/Keep one/);
    await expect(load({ ".github/plansift.yml": "", ".plansift.yml": "" })).rejects.toThrow(/Keep one/);
  });
});

describe("an error is told with its line and its fix", () => {
  const changed = (from, to) => DOCUMENTED.replace(from, to);
  const levels = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(9)}]`);

  test.each([
    [changed("attributes: [", "atributes: ["), /^`c.yml:21`: Unknown key `atributes`. Did you mean `attributes`\?$/],
    [changed("allow:", "ignore:"), /:19`: Unknown key `ignore`. Use one of: version, stateful/],
    [changed("-collection", "_colection"), /:17`: `rule` must be the id of a rule.*mean `unordered-collection`/],
    [changed("2030-06-30", "30/06/2030"), /:23`: `expires` must be a date.*YYYY-MM-DD. It is `30\/06\/2030`/],
    [changed("2030-06-30", "2030-02-30"), /:23`: `expires` must be a date/],
    [changed(/ +reason.*\n/, ""), /:20`: `reason` is missing/],
    [changed("[ami]", '"*"'), /:21`: `attributes` must name an attribute/],
    [changed("[ami]", "ami, user_data"), /:21`: `attributes` must name an attribute.*a list of them/],
    [changed("[ami]", "[]"), /:21`: `attributes` is empty/],
    [changed("address: aws_instance.runner\n    ", ""), /:20`: This entry of `allow` needs at least one.*plan, type/],
    [changed("address: aws_instance.runner", "address: aws_instance"), /:20`.*A type goes under `type`/],
    [changed("address: aws_instance.runner", "address:"), /:20`: `address` is empty/],
    [changed("type: acme_ledger", "type: *_ledger"), /:5`: `\*_ledger` names no YAML anchor.*in quotes/],
    [changed("version: 1", "version: 2\nnew: true"), /^`c.yml:2`: `version` must be 1.*later release[^:]*$/],
    [changed("version: 1", ""), /`version` is missing. Start the file with `version: 1`/],
    [changed("    noun", "\tnoun"), /:6`: This is not valid YAML. Indent with spaces/],
    [changed("stateless:", "stateful:"), /:7`.*A key appears twice/],
    ["version: 1\nstateful:\n  - acme_ledger", /:3`: This entry of `stateful` must be a mapping with keys from: type/],
    ["- allow", /:1`: The file must be a mapping/],
    [["a0: &a0 [x]", ...levels].join("\n"), /aliases expand too far/],
    [["a0: &a0 []", ...levels].join("\n"), /aliases expand too far/],
    ["version: 1\nallow: &a [*a]", /:2`: `\*a` names no YAML anchor/],
    ["version: 1\n<<: text", /:2`: `<<` can merge only a mapping/],
    [Array.from({ length: 99 }, (_, n) => `key${n}: 1`).join("\n"), /:5`: Unknown key `key4`[^`]*There are 94 more/],
  ])("%#", (text, message) => {
    expect(() => parseConfig(text, "c.yml")).toThrow(message);
  });
});
