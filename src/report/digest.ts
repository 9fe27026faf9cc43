import { SECOND_CATALOG } from "../judge/risk/released.ts";
import { cached } from "../common/collections.ts";
import { MAX_DOCUMENTS } from "../diff/diff.ts";
import type { JudgedChange, Knowledge } from "../judge/judge.ts";
import { switchesOf } from "../judge/risk/safeguards.ts";
import { storedSettings } from "../judge/risk/settings.ts";
import { withKeys } from "../plan/address.ts";
import { changedNames } from "../plan/changed.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import type { Invocation, ResourceChange } from "../plan/plan.ts";
import { child, isEmpty, isList, isObject, keyOf, textOf, UNKNOWN, type Maybe } from "../plan/value.ts";
import { isSecretByPlace, PLAIN, within, type Secrecy, type Secrets } from "../secrets/secrets.ts";
import { scryptHash } from "../common/scrypt.ts";
import { hash } from "../common/hash.ts";
import { shownLines } from "./hidden-lines.ts";
import { HIDDEN, isLong } from "./redactor.ts";
import type { ChangeReport } from "./schema.ts";
import { serializeExactly } from "./secret-parts.ts";
import { openDocument } from "./values.ts";
import { serializeMembers } from "./serialize.ts";

export interface Digest {
  /** As the second release made it, which left out all of a line or a short value that holds a secret. */
  readonly second: string;
  /** Of the action and all but the secret parts of the values. It is `second` wherever that left out no more. */
  readonly values: string;
  /** Of those and the safeguards. */
  readonly whole: string;
}

/** Where the second release's digest lacks only the safeguards, the rest of its report may prove those the same. */
export function formerDigestOf(
  catalog: Knowledge["catalog"],
  resource: ResourceChange,
  { second, values, whole }: Digest,
): Pick<ChangeReport, "formerDigest"> {
  if (second !== values || whole === values) return {};
  const known = storedSettings(SECOND_CATALOG, resource).filter(
    (one) => switchesOf(one).length > 0 && !one.facts.has("retention"),
  );
  const needsValues = storedSettings(catalog, resource).length > known.length;
  return { formerDigest: { digest: second, ...(needsValues && { needsValues }) } };
}

/** Makes what tells whether two plans hold the same change. It takes each value in full, less its secrets. */
export class Digests {
  readonly #keys = new Map<string, string>();

  constructor(private readonly secrets: Secrets) {}

  #serializeCoarsely(value: Maybe, secrecy: Secrecy, documents = 0): string {
    const { secrets } = this;
    if (value === UNKNOWN || isEmpty(value)) return keyOf(value ?? null);
    if (isSecretByPlace(value, secrecy)) return HIDDEN;
    if (isList(value) || isObject(value)) {
      return serializeMembers(
        value,
        (key) => (secrets.inText(key) ? HIDDEN : keyOf(key)),
        (inner, step) => this.#serializeCoarsely(inner, within(secrecy, value, step), documents),
      );
    }
    if (typeof value !== "string") return secrets.covers(value, secrecy) ? HIDDEN : keyOf(value ?? null);
    if (secrets.isOne(value)) return HIDDEN;
    const inner =
      documents < MAX_DOCUMENTS
        ? (openDocument(secrets, value) ?? (isLong(value) ? decodeBase64Text(value) : undefined))
        : undefined;
    if (inner !== undefined) return `<${this.#serializeCoarsely(inner, PLAIN, documents + 1)}>`;
    return keyOf(secrets.inText(value) ? (isLong(value) && shownLines(secrets, value)) || HIDDEN : value);
  }

  /** A secret key is what tells two instances apart, so it goes in as a password would. */
  #address(address: string): string {
    if (!address.includes('["')) return address;
    const hashed = (key: string): string =>
      this.secrets.inKey(key) ? cached(this.#keys, key, () => scryptHash(key, "key")) : key;
    return withKeys(address, hashed);
  }

  #values({ resource, outcome }: JudgedChange, isExact: boolean): [values: string[], policies: string[]] {
    const { before, after } = resource;
    const secrets = isExact ? this.secrets.exact() : this.secrets;
    const serialize = (value: Maybe, secrecy: Secrecy): string =>
      isExact ? serializeExactly(secrets, value, secrecy) : this.#serializeCoarsely(value, secrecy);
    const masks: Secrecy = { masks: [resource.beforeSensitive, resource.afterSensitive], named: false };
    const changed = after === null ? [] : changedNames(resource).filter((name) => name !== "id");
    const values = ["id", ...changed].map((name) => {
      const fresh = child(after, name);
      // What is computed anew, such as a time, may have moved at each refresh.
      if (fresh === UNKNOWN && name !== "id") return name;
      const old = child(before, name);
      const secrecy = within(masks, after ?? before, name);
      const isShort = (side: Maybe): boolean => !isLong(textOf(side) ?? "") && !/^\s*[[{]/.test(textOf(side) ?? "");
      const isHidden = (side: Maybe): boolean => isShort(side) && secrets.covers(side, secrecy);
      const isBlank = (side: Maybe): boolean =>
        side === UNKNOWN || isEmpty(side) || serialize(side, secrecy) === HIDDEN;
      const isSecret =
        secrets.isListed(resource, [name]) ||
        ([old, fresh].some(isHidden) && (!isExact || [old, fresh].every(isBlank)));
      return `${name}=${isSecret ? HIDDEN : `${serialize(old, secrecy)}>${serialize(fresh, secrecy)}`}`;
    });
    // A policy that is read only during the apply is unknown in both plans, and its arguments tell them apart.
    const policies = outcome.findings
      .filter(({ rule }) => rule === "deferred-policy")
      .map(({ site }) => serialize([site.before ?? null, site.after ?? null], secrets.at(resource, site)));
    return [values.sort(), policies.sort()];
  }

  of(change: JudgedChange): Digest {
    const { resource } = change;
    const { address, previousAddress = "", deposed, action, reason, importing, forgetsOld } = resource;
    const how = [action, action === "replace" ? reason : "", importing === true, forgetsOld === true];
    const start = [this.#address(address), this.#address(previousAddress), deposed, how];
    const over = (parts: string[][]): string => hash([...start, ...parts]).slice(0, 32);
    const coarse = this.#values(change, false);
    const second = over(coarse);
    const values = coarse.join().includes(HIDDEN) ? over(this.#values(change, true)) : second;
    const safeguards = this.#safeguards(change);
    return { second, values, whole: safeguards.length > 0 ? hash([values, safeguards]).slice(0, 32) : values };
  }

  /** A destroy goes by the old object's safeguards, which no difference shows. */
  #safeguards({ resource, risk }: JudgedChange): string[] {
    if (!risk.loss && resource.action !== "delete" && resource.action !== "replace") return [];
    const parts = storedSettings(this.secrets.catalog, resource).map((setting) => {
      const value = serializeExactly(this.secrets.exact(), setting.before, PLAIN);
      return JSON.stringify([setting.path, value, switchesOf(setting).map(({ name }) => name)]);
    });
    return parts.sort();
  }

  ofAction({ address, trigger = "", after, afterSensitive }: Invocation): string {
    const values = serializeExactly(this.secrets.exact(), after, { masks: [afterSensitive], named: false });
    return hash([this.#address(address), this.#address(trigger), values]).slice(0, 32);
  }
}
