import { fixable } from "../support/fixing.ts";

export const variable = (name, more = "") => `variable "${name}" {\n${more && `  ${more}\n`}}\n`;
export const call = (source, name) => `module "db" {\n  source = "${source}"\n  name   = ${name}\n}\n`;

export async function fixed(files, changes, more, ...args) {
  const root = fixable(files, changes, more);
  const { said } = await root.fix(...args);
  const edited = Object.keys(files).filter((name) => root.read(name) !== files[name]);
  return { said, edited: Object.fromEntries(edited.map((name) => [name, root.read(name)])) };
}
