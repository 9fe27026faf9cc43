import { FIRST_CATALOG, SECOND_CATALOG } from "../judge/risk/released.ts";
import { cached, once } from "../common/collections.ts";
import { cursorAt } from "../diff/diff.ts";
import type { JudgedChange, Knowledge } from "../judge/judge.ts";
import { lacksPaths } from "../judge/replace-paths.ts";
import { safeguardsInForce } from "../judge/risk/safeguards.ts";
import { weakenedSettings } from "../judge/risk/weakenings.ts";
import { joinAddress, splitAddress } from "../plan/address.ts";
import { changedNames } from "../plan/changed.ts";
import { names } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isStandIn, withoutSerials } from "../plan/unshown.ts";
import { child, isList, isNull, isObject, keyOf, textOf, UNKNOWN } from "../plan/value.ts";
import type { Maybe, Path, Step } from "../plan/value.ts";
import type { SplitText } from "../secrets/parts.ts";
import { isSecretByPlace, PLAIN, within, type Secrecy, type Secrets } from "../secrets/secrets.ts";
import { scryptHash } from "../common/scrypt.ts";
import type { Digest } from "./digest.ts";
import { hash } from "../common/hash.ts";
import { smallerSets, uncoveredBy } from "./earlier-approvals.ts";
import { formerFingerprintOf } from "./former-fingerprint.ts";
import type { Redactor } from "./redactor.ts";
import type { ChangeReport } from "./schema.ts";
import { serializeMembers } from "./serialize.ts";

type Split = (text: string) => SplitText;

type Codes = Pick<ChangeReport, "fingerprint" | "earlier" | "outdated" | "former">;

const SECRET = "secret";

const short = (parts: unknown): string => hash(parts).slice(0, 16);

const stable = (text: string): string => (isStandIn(text) ? withoutSerials(text) : text);

/** What forces a replacement. Where Terraform names no path, and in any other change, all that is set or changed. */
function causingPaths(resource: ResourceChange): readonly Path[] {
  const { action, after, replacePaths } = resource;
  if (action === "delete" || action === "forget") return [];
  if (action === "replace" && !lacksPaths(resource)) return replacePaths;
  // Every computed attribute of a new object is unknown.
  return changedNames(resource)
    .filter((name) => action === "update" || child(after, name) !== UNKNOWN)
    .map((name) => [name]);
}

/** A value in full, in one form, less its secret parts. */
function serialize(value: Maybe, secrecy: Secrecy, split: Split): string {
  if (value === UNKNOWN || isNull(value)) return keyOf(value ?? null);
  if (isSecretByPlace(value, secrecy)) return SECRET;
  if (typeof value === "string") return keyOf(split(stable(value)).rest);
  if (typeof value === "boolean") return keyOf(value);
  if (!isList(value) && !isObject(value)) return split(keyOf(value)).rest;
  return serializeMembers(
    value,
    (key) => `${keyOf(split(key).rest)}:`,
    (inner, step) => serialize(inner, within(secrecy, value, step), split),
  );
}

/**
 * Makes what an approval names, for any change of one plan. Approvals are stored in pull requests, so this must give
 * the same digits in every release: it holds no verdict, and nothing of how plansift pairs or displays values.
 */
export class Fingerprints {
  readonly #roots = new Map<ResourceChange, string>();
  readonly #hashes = new Map<string, string>();
  private readonly secrets: Secrets;

  constructor(
    private readonly redact: Redactor,
    private readonly planName: string,
  ) {
    this.secrets = redact.secrets;
  }

  of(change: JudgedChange, digest: Digest | undefined): Codes {
    const { resource, outcome, risk, weakenings } = change;
    if (risk.loss || outcome.verdict === "spurious" || weakenings.length > 0) return this.#inFull(change);
    // Only `fail-on: new` and `require-approval` can block it, and for those all its values count.
    if (digest === undefined) return { fingerprint: this.ofDigest(this.textDigest(resource)) };
    const [fingerprint, second] = [this.ofDigest(digest.values), this.ofDigest(digest.second)];
    const wasWeakening = resource.action !== "delete" && weakenedSettings(SECOND_CATALOG, resource).length > 0;
    // Who gains access is what that release could take for a secret, and so hide from the approver.
    const earlier = [
      ...(second === fingerprint || change.touchesAccess ? [] : [second]),
      ...(wasWeakening ? [this.#inFull(change).fingerprint] : []),
    ];
    return { fingerprint, ...(earlier.length > 0 && { earlier }) };
  }

  /** Stands for all that a text plan shows of a change. Text leaves values out, so it cannot prove two changes the same. */
  textDigest(resource: ResourceChange): string {
    const split = this.#splitterFor([resource]);
    const changed = resource.action === "replace" ? changedNames(resource) : [];
    const values = changed.map((name) => JSON.stringify(this.#at(resource, [name], split)));
    const from = this.#address({ ...resource, address: resource.previousAddress ?? "" }, split);
    return hash([this.#change(resource, split), from, resource.importing === true, values.sort()]).slice(0, 32);
  }

  ofDigest(digest: string): string {
    return short([this.planName, digest]);
  }

  #inFull(change: JudgedChange): Codes & { fingerprint: string } {
    const { resource, outcome } = change;
    const split = this.#splitterFor([resource, ...outcome.roots]);
    const causes = outcome.roots.map((root) =>
      cached(this.#roots, root, () => hash(this.#change(root, this.#splitterFor([root])))),
    );
    const inForce = (catalog: Knowledge["catalog"]): string[] =>
      safeguardsInForce(catalog, resource).map((path) => JSON.stringify(this.#at(resource, path, split).slice(0, 2)));
    const known = inForce(SECOND_CATALOG);
    const later = inForce(this.secrets.catalog).filter((one) => !known.includes(one));
    const start = [this.planName, this.#change(resource, split), causes.sort()];
    const weakened = uncoveredBy(SECOND_CATALOG, change, causingPaths(resource)).map(({ path, before, after }) =>
      JSON.stringify([
        names(path).map((name) => split(name).rest),
        ...[before, after].map((side) => serialize(side, PLAIN, split)),
      ]),
    );
    const codeOf = (added: readonly string[], lost: readonly string[]): string =>
      short([...start, [...known, ...added].sort(), ...(lost.length > 0 ? [lost.toSorted()] : [])]);
    const unseen = uncoveredBy(FIRST_CATALOG, change, resource.action === "update" ? causingPaths(resource) : []);
    const former = formerFingerprintOf(this.redact, this.planName, resource);
    return {
      fingerprint: codeOf(later, weakened),
      earlier: smallerSets(later).map((some) => codeOf(some, weakened)),
      ...(weakened.length > 0 && { outdated: [later, ...smallerSets(later)].map((some) => codeOf(some, [])) }),
      former: { ...former, ...(unseen.length > 0 && { outdated: true }) },
    };
  }

  #splitterFor(holders: readonly ResourceChange[]): Split {
    const own = once(() => this.secrets.heldBy(holders));
    return (text) => this.secrets.splitSecrets(text, own);
  }

  #change(resource: ResourceChange, split: Split): unknown[] {
    const { deposed = "", action, reason = "", forgetsOld = false } = resource;
    const causes = causingPaths(resource).map((path) => {
      const [steps, before, after] = this.#at(resource, path, split);
      // What an update computes anew, such as a time, may have moved at each refresh.
      return JSON.stringify(action === "update" && after === keyOf(UNKNOWN) ? [steps] : [steps, before, after]);
    });
    const how = action === "replace" ? [action, reason, forgetsOld] : [action];
    return [this.#address(resource, split), deposed, this.#id(resource, split), how, causes.sort()];
  }

  #at(resource: ResourceChange, path: Path, split: Split): [path: Step[], before: string, after: string] {
    const at = cursorAt(resource, path);
    const secrecy = this.secrets.at(resource, at);
    const steps = path
      .slice(0, Math.max(this.secrets.depth(resource, at) ?? path.length, 1))
      .map((step, index) => (typeof step === "string" && index > 0 ? split(step).rest : step));
    return [steps, serialize(at.before, secrecy, split), serialize(at.after, secrecy, split)];
  }

  #address({ address }: ResourceChange, split: Split): string {
    if (!address.includes('["')) return address;
    const hashed = (key: string): string => `["${this.#hashed(split(key.slice(2, -2)))}"]`;
    return joinAddress(
      splitAddress(address).map(({ name, key }) => ({ name, key: this.secrets.inKey(key) ? hashed(key) : key })),
    );
  }

  #id(resource: ResourceChange, split: Split): string {
    const at = cursorAt(resource, ["id"]);
    const id = stable(textOf(at.before) ?? keyOf(at.before ?? null));
    const isSecret = !isNull(at.before) && isSecretByPlace(at.before, this.secrets.at(resource, at));
    return this.#hashed(isSecret ? { rest: "", parts: [id] } : split(id));
  }

  /** A secret that tells two objects apart cannot be left out, so it goes in as a password would. */
  #hashed({ rest, parts }: SplitText): string {
    return rest + parts.map((part) => cached(this.#hashes, part, () => scryptHash(part, this.planName))).join();
  }
}
