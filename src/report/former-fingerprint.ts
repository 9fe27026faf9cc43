import { cursorAt } from "../diff/diff.ts";
import { joinAddress, splitAddress } from "../plan/address.ts";
import { formatPath } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isStandIn, withoutSerials } from "../plan/unshown.ts";
import { child, equal, isList, isNull, isObject, keyOf, textOf, UNKNOWN, namesIn } from "../plan/value.ts";
import type { Maybe, Path } from "../plan/value.ts";
import { isSecretByPlace, within, type Secrecy } from "../secrets/secrets.ts";
import { scryptHash } from "../common/scrypt.ts";
import { hash } from "../common/hash.ts";
import type { Redactor } from "./redactor.ts";
import type { ChangeReport } from "./schema.ts";
import { serializeMembers } from "./serialize.ts";

// Pull requests hold approvals with the digits that the first release made, so nothing here may change them.

const HIDDEN = "(sensitive)";

function causingPaths({ action, reason, before, after, replacePaths }: ResourceChange): readonly Path[] {
  const isForced = action === "replace" && (reason === undefined || reason === "replace_because_cannot_update");
  if (action !== "update" && action !== "unknown" && !(isForced && replacePaths.length === 0)) return replacePaths;
  const names = namesIn(before, after);
  const changed = names.filter((name) => !equal(child(before, name) ?? null, child(after, name) ?? null));
  return changed.filter((name) => child(after, name) !== UNKNOWN).map((name) => [name]);
}

/** Serializes the parts of one change as that release did. */
class Serializer {
  /** It has written out a secret that was not known for one then. */
  exposes = false;

  constructor(
    private readonly redact: Redactor,
    private readonly resource: ResourceChange,
  ) {}

  address(): string {
    const { address } = this.resource;
    if (this.redact.address(address) === address) return address;
    const segments = splitAddress(address).map(({ name, key }) => {
      const standIn = this.redact.formerKeys.get(key);
      this.exposes ||= standIn === undefined && this.redact.secrets.inKey(key);
      return { name, key: standIn ?? key };
    });
    return joinAddress(segments);
  }

  at(path: Path): [path: string, before: string, after: string] {
    const { redact, resource } = this;
    const at = cursorAt(resource, path);
    const secrecy = redact.secrets.at(resource, at);
    const steps = path
      .slice(0, Math.max(redact.secrets.depth(resource, at) ?? path.length, 1))
      .map((step, index) => (typeof step === "string" && index > 0 && this.#hid(step) ? HIDDEN : step));
    return [formatPath(steps), this.#value(at.before, secrecy), this.#value(at.after, secrecy)];
  }

  #hid(text: string): boolean {
    if (!this.redact.secrets.inText(text)) return false;
    const hid = this.redact.secrets.wasInText(text);
    this.exposes ||= !hid;
    return hid;
  }

  #value(given: Maybe, secrecy: Secrecy): string {
    if (given === UNKNOWN || isNull(given)) return keyOf(given ?? null);
    const value =
      this.redact.hidesValues && typeof given === "string" && isStandIn(given) ? withoutSerials(given) : given;
    const text = typeof value === "boolean" ? undefined : textOf(value);
    if (isSecretByPlace(value, secrecy) || (text && this.#hid(text))) return HIDDEN;
    if (!isList(value) && !isObject(value)) return keyOf(value);
    return serializeMembers(
      value,
      (key) => `${this.#hid(key) ? HIDDEN : keyOf(key)}:`,
      (inner, step) => this.#value(inner, within(secrecy, value, step)),
    );
  }
}

/** The fingerprint that the first release gave a change. */
export function formerFingerprintOf(
  redact: Redactor,
  planName: string,
  resource: ResourceChange,
): NonNullable<ChangeReport["former"]> {
  const { deposed, action, reason } = resource;
  const serializer = new Serializer(redact, resource);
  const address = serializer.address();
  const [, id] = serializer.at(["id"]);
  const causes = causingPaths(resource).map((path) => JSON.stringify(serializer.at(path)));
  const why = action === "replace" ? (reason ?? "") : "";
  const parts = [planName, address, deposed ?? "", action, why, id, causes.sort()];
  const digits = hash(parts).slice(0, 16);
  return {
    ...(serializer.exposes ? { fingerprint: scryptHash(digits, planName), stretched: true } : { fingerprint: digits }),
    ...((address !== resource.address || id.includes(HIDDEN)) && { ambiguous: true }),
  };
}
