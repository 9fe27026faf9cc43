// The provider builds that the catalog is made from and checked against, and their schemas.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { ROOT } from "../bundle/compile.js";

export const CURRENT = { aws: "6.46.0", azurerm: "4.74.0", google: "7.33.0", kubernetes: "3.1.0", random: "3.9.0" };

/** For facts about what a provider no longer has. */
export const OLDER = {
  aws: ["3.4.0", "4.67.0"],
  azurerm: ["2.99.0", "3.62.1"],
  google: ["2.18.1", "3.90.0", "4.84.0"],
};

export const LOOPBACK = join(ROOT, "scripts/loopback");

const install = (name, version) =>
  execFileSync(join(ROOT, "scripts/lab"), [`${name}=${version}`], { encoding: "utf8" }).trim();

export const folderOf = (name, version) => join(install(name, version), `p-${name}-${version}`);

export function binaryOf(name, version) {
  const prefix = folderOf(name, version);
  const isBinary = (file) => basename(file).startsWith(`terraform-provider-${name}`) && fs.statSync(file).size > 1e6;
  const files = fs.readdirSync(prefix, { recursive: true }).map((file) => join(prefix, file));
  return files.find(isBinary);
}

function askTerraform(name, version) {
  const folder = fs.mkdtempSync(join(tmpdir(), "plansift-schema-"));
  try {
    const address = `registry.terraform.io/hashicorp/${name}`;
    const platform = `linux_${process.arch === "x64" ? "amd64" : process.arch}`;
    const plugin = join(folder, "plugins", address, version, platform);
    fs.mkdirSync(plugin, { recursive: true });
    fs.symlinkSync(binaryOf(name, version), join(plugin, `terraform-provider-${name}_v${version}`));
    fs.writeFileSync(join(folder, "main.tf"), `provider "${name}" {}\n`);
    const options = { cwd: folder, env: { ...process.env, CHECKPOINT_DISABLE: "1" }, maxBuffer: 2 ** 29 };
    const terraform = (...words) =>
      execFileSync(LOOPBACK, [join(install(name, version), "tf115/bin/terraform"), ...words], options);
    terraform("init", "-plugin-dir=plugins");
    const { provider, resource_schemas } = JSON.parse(terraform("providers", "schema", "-json")).provider_schemas[
      address
    ];
    return JSON.stringify({ provider, resources: resource_schemas });
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

/** `provider` and `resources` as `terraform providers schema -json` gives them. Kept in the lab after the first call. */
export function schemaOf(name, version) {
  const file = join(folderOf(name, version), "schemas.json");
  if (!fs.existsSync(file)) {
    fs.writeFileSync(`${file}.${process.pid}`, askTerraform(name, version));
    fs.renameSync(`${file}.${process.pid}`, file);
  }
  return JSON.parse(fs.readFileSync(file, "utf8"));
}
