import { FIRST_CATALOG, SECOND_CATALOG } from "../judge/risk/released.ts";
import { cached, once } from "../common/collections.ts";
import { cursorAt } from "../diff/diff.ts";
import type { JudgedChange, Knowledge } from "../judge/judge.ts";
import { lacksPaths } from "../judge/replace-paths.ts";
import { safeguardsInForce } from "../judge/risk/safeguards.ts";
import { weakenedSettings } from "../judge/risk/weakenings.ts";
import { joinAddress, splitAddress } from "../plan/address.ts";
import { names } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { isStandIn, withoutSerials } from "../plan/unshown.ts";
import { child, entries, equal, isList, isNull, isObject, keyOf, textOf, UNKNOWN, namesIn } from "../plan/value.ts";
import type { Maybe, Path, Step } from "../plan/value.ts";
import type { Parted } from "../secrets/parts.ts";
import { isSecretByPlace, PLAIN, within, type Secrecy, type Secrets } from "../secrets/secrets.ts";
import { scryptHash } from "../common/scrypt.ts";
import { hash, type Digest } from "./digest.ts";
import { smallerSets, uncoveredBy } from "./earlier-approvals.ts";
import { formerFingerprintOf } from "./former-fingerprint.ts";
import type { Redactor } from "./redactor.ts";
import type { ChangeReport } from "./schema.ts";

type TakeApart = (text: string) => Parted;

type Codes = Pick<ChangeReport, "fingerprint" | "earlier" | "outdated" | "former">;

const SECRET = "secret";

const short = (parts: unknown): string => hash(parts).slice(0, 16);

const stable = (text: string): string => (isStandIn(text) ? withoutSerials(text) : text);

/** What forces a replacement. Where Terraform names no path, and in any other change, all that is set or changed. */
function causingPaths(resource: ResourceChange): readonly Path[] {
  const { action, before, after, replacePaths } = resource;
  if (action === "delete" || action === "forget") return [];
  if (action === "replace" && !lacksPaths(resource)) return replacePaths;
  const changed = namesIn(before, after).filter(
    (name) => !equal(child(before, name) ?? null, child(after, name) ?? null),
  );
  // Every computed attribute of a new object is unknown.
  return changed.filter((name) => action === "update" || child(after, name) !== UNKNOWN).map((name) => [name]);
}

/** A value in full, in one spelling, less its secret parts. */
function spelt(value: Maybe, secrecy: Secrecy, apart: TakeApart): string {
  if (value === UNKNOWN || isNull(value)) return keyOf(value ?? null);
  if (isSecretByPlace(value, secrecy)) return SECRET;
  if (typeof value === "string") return keyOf(apart(stable(value)).rest);
  if (typeof value === "boolean") return keyOf(value);
  if (!isList(value) && !isObject(value)) return apart(keyOf(value)).rest;
  const parts = entries(value).map(([step, inner]) => {
    const text = spelt(inner, within(secrecy, value, step), apart);
    return typeof step === "string" ? `${keyOf(apart(step).rest)}:${text}` : text;
  });
  return isList(value) ? `[${parts.join()}]` : `{${parts.sort().join()}}`;
}

/**
 * Makes what an approval names, for any change of one plan. Approvals are stored in pull requests, so this must give
 * the same digits in every release: it holds no verdict, and nothing of how plansift pairs or displays values.
 */
export class Fingerprints {
  readonly #roots = new Map<ResourceChange, string>();
  readonly #stretched = new Map<string, string>();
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
    // Only `fail-on: new` can block it. All its values count, so this holds only what its digest does.
    if (digest === undefined) return {};
    const [fingerprint, second] = [this.ofDigest(digest.values), this.ofDigest(digest.second)];
    const wasWeakening = resource.action !== "delete" && weakenedSettings(SECOND_CATALOG, resource).length > 0;
    // Who gains access is what that release could take for a secret, and so hide from the approver.
    const earlier = [
      ...(second === fingerprint || change.touchesAccess ? [] : [second]),
      ...(wasWeakening ? [this.#inFull(change).fingerprint] : []),
    ];
    return { fingerprint, ...(earlier.length > 0 && { earlier }) };
  }

  ofDigest(digest: string): string {
    return short([this.planName, digest]);
  }

  #inFull(change: JudgedChange): Codes & { fingerprint: string } {
    const { resource, outcome } = change;
    const apart = this.#takerFor([resource, ...outcome.roots]);
    const causes = outcome.roots.map((root) =>
      cached(this.#roots, root, () => hash(this.#change(root, this.#takerFor([root])))),
    );
    const inForce = (catalog: Knowledge["catalog"]): string[] =>
      safeguardsInForce(catalog, resource).map((path) => JSON.stringify(this.#at(resource, path, apart).slice(0, 2)));
    const known = inForce(SECOND_CATALOG);
    const later = inForce(this.secrets.catalog).filter((one) => !known.includes(one));
    const start = [this.planName, this.#change(resource, apart), causes.sort()];
    const weakened = uncoveredBy(SECOND_CATALOG, change, causingPaths(resource)).map(({ path, before, after }) =>
      JSON.stringify([
        names(path).map((name) => apart(name).rest),
        ...[before, after].map((side) => spelt(side, PLAIN, apart)),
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

  #takerFor(holders: readonly ResourceChange[]): TakeApart {
    const own = once(() => this.secrets.heldBy(holders));
    return (text) => this.secrets.takeApart(text, own);
  }

  #change(resource: ResourceChange, apart: TakeApart): unknown[] {
    const { deposed = "", action, reason = "", forgetsOld = false } = resource;
    const causes = causingPaths(resource).map((path) => {
      const [steps, before, after] = this.#at(resource, path, apart);
      // What an update computes anew, such as a time, may have moved at each refresh.
      return JSON.stringify(action === "update" && after === keyOf(UNKNOWN) ? [steps] : [steps, before, after]);
    });
    const how = action === "replace" ? [action, reason, forgetsOld] : [action];
    return [this.#address(resource, apart), deposed, this.#id(resource, apart), how, causes.sort()];
  }

  #at(resource: ResourceChange, path: Path, apart: TakeApart): [path: Step[], before: string, after: string] {
    const at = cursorAt(resource, path);
    const secrecy = this.secrets.at(resource, at);
    const steps = path
      .slice(0, Math.max(this.secrets.depth(resource, at) ?? path.length, 1))
      .map((step, index) => (typeof step === "string" && index > 0 ? apart(step).rest : step));
    return [steps, spelt(at.before, secrecy, apart), spelt(at.after, secrecy, apart)];
  }

  #address({ address }: ResourceChange, apart: TakeApart): string {
    if (!address.includes('["')) return address;
    const sealed = (key: string): string => `["${this.#sealed(apart(key.slice(2, -2)))}"]`;
    return joinAddress(
      splitAddress(address).map(({ name, key }) => ({ name, key: this.secrets.inKey(key) ? sealed(key) : key })),
    );
  }

  #id(resource: ResourceChange, apart: TakeApart): string {
    const at = cursorAt(resource, ["id"]);
    const id = stable(textOf(at.before) ?? keyOf(at.before ?? null));
    const isSecret = !isNull(at.before) && isSecretByPlace(at.before, this.secrets.at(resource, at));
    return this.#sealed(isSecret ? { rest: "", parts: [id] } : apart(id));
  }

  /** A secret that tells two objects apart cannot be left out, so it goes in as a password would. */
  #sealed({ rest, parts }: Parted): string {
    return rest + parts.map((part) => cached(this.#stretched, part, () => scryptHash(part, this.planName))).join();
  }
}
