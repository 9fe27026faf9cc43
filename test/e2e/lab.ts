import { execFileSync } from "node:child_process";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { ROOT } from "../support/process.ts";

const addresses = Object.values(networkInterfaces()).flat();
if (addresses.some(({ internal }) => !internal)) {
  throw new Error('The end-to-end tests run with loopback as their only network. Start them with "npm run test:e2e".');
}

const LAB = execFileSync(join(ROOT, "scripts/lab"), { encoding: "utf8" }).trim();

export const inLab = (...steps) => join(LAB, ...steps);

/** A PATH on which these of the lab's programs come first. */
export const pathWith = (...names) => [...names.map((name) => inLab(name, "bin")), process.env.PATH].join(":");
