import { SecretSet } from "../../src/secrets/secret-set.ts";

export function setOf(secrets) {
  const set = new SecretSet();
  for (const secret of secrets) set.add(secret);
  return set;
}
