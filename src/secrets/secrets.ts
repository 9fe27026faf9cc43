import type { Catalog } from "../catalog/catalog.ts";
import { cached, once } from "../common/collections.ts";
import { MAX_DOCUMENTS, type Cursor } from "../diff/diff.ts";
import { keyValue, splitAddress } from "../plan/address.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import { parseJsonDocument } from "../plan/json.ts";
import { dotted } from "../plan/path.ts";
import { markedDepth, type Owner, type Plan, type ResourceChange } from "../plan/plan.ts";
import { child, children, entries, isNull, isZero, textOf, UNKNOWN, valueAt } from "../plan/value.ts";
import type { Maybe, Path, Step } from "../plan/value.ts";
import { parseYamlDocuments } from "../plan/yaml.ts";
import { collectChanges, collectSecrets, type Collected } from "./collect.ts";
import {
  isClaim,
  isSecretMember,
  isSecretValueOf,
  isSettingWord,
  keyShowsCredential,
  kindOfName,
  showsCredential,
} from "./names.ts";
import { isDistinctive, splitSecrets, type SplitText } from "./parts.ts";
import { decodePlainly } from "./decodings.ts";
import type { SecretSet } from "./secret-set.ts";

/** What is known of a value's secrecy from where it stands. */
export interface Secrecy {
  readonly masks: readonly Maybe[];
  readonly named: boolean;
}

export const PLAIN: Secrecy = { masks: [], named: false };
export const MARKED: Secrecy = { masks: [true], named: true };

/** An instance key is secret for a short secret only if it is that secret: addresses must stay usable. */
export const MIN_IN_ADDRESS_LENGTH = 8;

/** The secrecy of a member of a list or an object, as stored hashes have it. See `Secrets.within`. */
export function within({ masks, named }: Secrecy, parent: Maybe, step: Step): Secrecy {
  return {
    masks: masks.map((mask) => child(mask, step)),
    named: typeof step === "string" ? isSecretMember(parent, step, named) : named,
  };
}

const wordsOf = (value: Maybe): string => (typeof value === "boolean" ? "" : (textOf(value) ?? ""));

/** Whether a value is secret for its mark or its name, whatever else the plan holds. */
export function isSecretByPlace(value: Maybe, { masks, named }: Secrecy): boolean {
  return masks.includes(true) || (named && wordsOf(value) !== "" && !isSettingWord(wordsOf(value)));
}

function hasSecretName(owner: Owner, at: Cursor, knowsClaims: boolean): boolean {
  let named = owner.name !== undefined && kindOfName(owner.name) === "secret";
  for (const [index, step] of at.path.entries()) {
    if (typeof step !== "string" || (knowsClaims && isClaim(step))) continue;
    const parents =
      index === at.path.length - 1
        ? [at.parent.before, at.parent.after]
        : [valueAt(owner.before, at.beforePath.slice(0, index)), valueAt(owner.after, at.path.slice(0, index))];
    named = isSecretMember(parents[0], step, named) || isSecretValueOf(parents[1], step);
  }
  return named;
}

export const documentIn = (text: string): Maybe =>
  parseJsonDocument(text) ?? decodeBase64Text(text) ?? (/:\s/.test(text) ? parseYamlDocuments(text) : undefined);

/** Says what is secret in one plan. It hides nothing: only `report/redactor.ts` does. */
export class Secrets {
  readonly #collect: () => Collected;
  readonly #knowsClaims: boolean;
  readonly #known = once(() => this.#setOf(this.#collect()));
  readonly #distinctive = once(() => this.#known().only(isDistinctive));
  readonly #texts = new Map<string, boolean>();
  readonly #keys = new Map<string, boolean>();

  /**
   * The same, except that a claim such as `token.actions.githubusercontent.com:sub` is a value like any other.
   * Use its `within` method with it. The config file has no bearing on it.
   */
  readonly exact: () => Secrets = once(() => new Secrets(this.plan, this.catalog, this));

  /** With `base`, it is the exact reading of that one's plan. Without, it gives the answers that stored hashes rest on. */
  constructor(
    readonly plan: Plan,
    readonly catalog: Catalog,
    base?: Secrets,
  ) {
    this.#collect = base ? base.#collect : once(() => collectSecrets(plan, catalog));
    this.#knowsClaims = base !== undefined;
  }

  #setOf({ exact, withClaims }: Collected): SecretSet {
    return this.#knowsClaims ? exact : withClaims();
  }

  /** The secrecy of a member of a list or an object. */
  within(secrecy: Secrecy, parent: Maybe, step: Step): Secrecy {
    const inner = within(secrecy, parent, step);
    return this.#knowsClaims && typeof step === "string" && isClaim(step) ? { ...inner, named: secrecy.named } : inner;
  }

  /** Whether the text is a secret or holds one. */
  inText(text: string): boolean {
    return cached(this.#texts, text, () => this.#known().isIn(text) || showsCredential(text));
  }

  /** `key` is an instance's, as its address writes it. */
  inKey(key: string): boolean {
    const text = key.slice(2, -2);
    const isSecret = (): boolean =>
      this.#known().isIn(text, MIN_IN_ADDRESS_LENGTH) || keyShowsCredential(String(keyValue(key) ?? text));
    return key.startsWith('["') && cached(this.#keys, key, isSecret);
  }

  /** What `inText` said in the first release, on which its fingerprints rest. */
  wasInText(text: string): boolean {
    return this.#known().isIn(text, undefined, decodePlainly) || showsCredential(text);
  }

  /** What `inKey` said then. */
  wasInKey(key: string): boolean {
    return key.startsWith('["') && this.#known().isIn(key.slice(2, -2), MIN_IN_ADDRESS_LENGTH, decodePlainly);
  }

  /** Whether the text is one of the plan's secrets, and does not merely hold one. */
  isOne(text: string): boolean {
    return this.#known().has(text);
  }

  /** Like `inText`, but the form of a credential does not count. */
  isCopiedIn(text: string): boolean {
    return this.#known().isIn(text);
  }

  /** Replaces each of the plan's secrets that stands in the text as it is. */
  replaceIn(text: string, replace: (secret: string) => string): string {
    return this.#known().replaceIn(text, replace);
  }

  /** The secrets that these changes mark or name themselves. */
  heldBy(changes: readonly ResourceChange[]): SecretSet {
    return this.#setOf(collectChanges(changes, this.catalog));
  }

  /** `own` gives the secrets of the change that holds the text. */
  splitSecrets(text: string, own: () => SecretSet): SplitText {
    return this.inText(text) ? splitSecrets(text, own(), this.#distinctive()) : { rest: text, parts: [] };
  }

  inAddress(address: string): boolean {
    return splitAddress(address).some(({ key }) => this.inKey(key));
  }

  /** Whether the value is a secret as a whole. Lists and objects are secret leaf by leaf, unless they are marked. */
  covers(value: Maybe, secrecy: Secrecy): boolean {
    return isSecretByPlace(value, secrecy) || (wordsOf(value) !== "" && this.inText(wordsOf(value)));
  }

  /** Whether any part of the value at a cursor is a secret, on either side. A fix must not write such a value. */
  inValue(owner: Owner, at: Cursor): boolean {
    const isListed = (value: Maybe, path: Path): boolean =>
      this.isListed(owner, path)
        ? !isZero(value)
        : entries(value).some(([step, inner]) => isListed(inner, [...path, step]));
    const secrecy = this.at(owner, at);
    return [at.before, at.after].some((side) => this.#holds(side, secrecy, 0) || isListed(side, at.path));
  }

  #holds(value: Maybe, secrecy: Secrecy, documents: number): boolean {
    if (isNull(value) || value === UNKNOWN) return false;
    if (this.covers(value, secrecy)) return true;
    if (typeof value === "string") {
      const inner = documents < MAX_DOCUMENTS ? documentIn(value) : undefined;
      return !children(inner).includes(value) && this.#holds(inner, PLAIN, documents + 1);
    }
    return entries(value).some(
      ([step, inner]) =>
        (typeof step === "string" && this.inText(step)) ||
        this.#holds(inner, this.within(secrecy, value, step), documents),
    );
  }

  at(owner: Owner, at: Cursor): Secrecy {
    if (this.depth(owner, at) !== undefined) return MARKED;
    const masks = this.#markablePaths(owner, at).flatMap((path) => [
      valueAt(owner.beforeSensitive, path),
      valueAt(owner.afterSensitive, path),
    ]);
    return { masks, named: hasSecretName(owner, at, this.#knowsClaims) };
  }

  /** How many steps of the path lead to a value that is secret as a whole, keys and all. */
  depth(owner: Owner, at: Cursor): number | undefined {
    let least = Infinity;
    for (const path of this.#markablePaths(owner, at))
      for (const mask of [owner.beforeSensitive, owner.afterSensitive])
        least = Math.min(least, markedDepth(mask, path) ?? least);
    const attributes = at.documents[0]?.depth ?? at.path.length;
    for (let depth = 1; depth <= attributes && depth < least; depth++)
      if (typeof at.path[depth - 1] === "string" && this.isListed(owner, at.path.slice(0, depth))) least = depth;
    for (const { depth, before, after } of at.documents)
      if (this.#known().has(before) || this.#known().has(after)) least = Math.min(least, depth);
    return least === Infinity ? undefined : least;
  }

  /** Whether the catalog knows the attribute for a secret. */
  isListed({ type, before }: Owner, path: Path): boolean {
    return this.catalog.at(type, dotted(path), before).has("secret");
  }

  /** The paths at which a mark would cover the value. */
  #markablePaths({ type, before }: Owner, { path, beforePath }: Cursor): Path[] {
    const paths = path === beforePath ? [path] : [path, beforePath];
    const original = typeof path[0] === "string" ? this.catalog.at(type, path[0], before).text("mirrors") : undefined;
    return original === undefined ? paths : [...paths, path.with(0, original)];
  }
}
