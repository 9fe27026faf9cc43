import { mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { folderWith } from "../support/process.ts";
import { inLab } from "./lab.ts";

function providerBinary(name, version) {
  const prefix = inLab(`p-${name}-${version}`);
  // The packages differ in where they put it, and some add a small wrapper of the same name.
  const [largest] = readdirSync(prefix, { recursive: true })
    .filter((file) => basename(file).startsWith(`terraform-provider-${name}`))
    .map((file) => join(prefix, file))
    .sort((a, b) => statSync(b).size - statSync(a).size);
  return largest;
}

/** The variables with which Terraform takes these providers from the lab and asks nothing of the network. */
export function terraformEnvironment(providers) {
  const mirror = folderWith();
  const platform = `linux_${process.arch === "x64" ? "amd64" : process.arch}`;
  for (const [name, version] of Object.entries(providers)) {
    for (const registry of ["registry.terraform.io", "registry.opentofu.org"]) {
      const folder = join(mirror, registry, "hashicorp", name, version, platform);
      mkdirSync(folder, { recursive: true });
      symlinkSync(providerBinary(name, version), join(folder, `terraform-provider-${name}_v${version}`));
    }
  }
  const config = join(mirror, "terraformrc");
  writeFileSync(config, `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`);
  return {
    TF_CLI_CONFIG_FILE: config,
    TF_INPUT: "0",
    CHECKPOINT_DISABLE: "1",
    AWS_ACCESS_KEY_ID: "test",
    AWS_SECRET_ACCESS_KEY: "test",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  };
}
