import { scryptSync } from "node:crypto";

/** A digest that takes milliseconds and 2 MiB, as a password's does, so that trying guesses against it is slow. */
export function scryptHash(secret: string, salt: string): string {
  return scryptSync(secret, `plansift ${salt}`, 8, { N: 2048, r: 8, p: 1 }).toString("hex");
}
