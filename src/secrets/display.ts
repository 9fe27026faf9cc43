import { cached, once } from "../common/collections.ts";
import { MAX_DOCUMENTS, type Cursor } from "../diff/diff.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import { parseJsonDocument } from "../plan/json.ts";
import { formatPath } from "../plan/path.ts";
import { unlistedIn, type Owner } from "../plan/plan.ts";
import { child, eachLeaf, entries, stringAt, textOf, type Maybe, type Path, type Step } from "../plan/value.ts";
import { HIDE_NOTHING } from "./hide.ts";
import { followsSecretFlag, showsCredentialLoosely } from "./names.ts";
import { holdsKnownToken } from "./rule-set.ts";
import { SecretSet } from "./secret-set.ts";
import { documentIn, MARKED, Secrets, MIN_IN_ADDRESS_LENGTH, type Secrecy } from "./secrets.ts";

/** Nobody can review JSON in base64, and it is what a JWT and many other tokens are made of. */
const holdsEncodedJson = (text: string): boolean =>
  text.includes("ey") &&
  text.split(/[^\w+-]/).some((word) => word.startsWith("ey") && parseJsonDocument(decodeBase64Text(word) ?? ""));

/** Providers mark nothing in a Kubernetes manifest, which may be an object or a text. */
const isSecretData = (parent: Maybe, step: Step | undefined): boolean =>
  (step === "data" || step === "stringData") && stringAt(parent, "kind") === "Secret";
const holdsSecretManifest = (text: string): boolean =>
  /\bkind"?: ?["']?Secret\b/.test(text) && /\b(stringData|data)"?:/.test(text);

function liesInSecretData(at: Cursor["parent"]): boolean {
  if (!("path" in at)) return false;
  const { parent, path } = at;
  return [parent.before, parent.after].some((side) => isSecretData(side, path.at(-1))) || liesInSecretData(parent);
}

/** What must not be printed. No hash may depend on it, since the rule set and the config file change. */
export class DisplaySecrets extends Secrets {
  readonly #forms = new Map<string, boolean>();

  constructor(
    base: Secrets,
    private readonly hide = HIDE_NOTHING,
  ) {
    super(base.plan, base.catalog, base);
  }

  /** The values of the hidden attributes, so that their copies are hidden too. */
  readonly #hidden = once(() => {
    const found = new SecretSet();
    const take = (type: string, value: Maybe, start: Path, documents: number): void => {
      eachLeaf(value, (leaf, rest) => {
        const path = [...start, ...rest];
        if (typeof leaf !== "boolean" && this.hide.covers(type, formatPath(path))) found.add(textOf(leaf) ?? "");
        if (typeof leaf === "string" && documents < MAX_DOCUMENTS) {
          const inner = documentIn(leaf);
          if (typeof inner === "object") take(type, inner, path, documents + 1);
        }
      });
    };
    if (!this.hide.entries.some(({ attributes }) => attributes)) return found;
    const { resources, drift, state } = this.plan;
    const isNamed = ({ type }: { type: string }): boolean => this.hide.attributesOf(type).length > 0;
    for (const { type, before, after } of [...resources, ...drift].filter(isNamed))
      for (const side of new Set([before, after])) take(type, side, [], 0);
    for (const { type, values } of unlistedIn(this.plan, state).filter(isNamed)) take(type, values, [], 0);
    return found;
  });

  #hasForm(text: string): boolean {
    const hasForm = (one: string): boolean =>
      this.hide.matches(one) ||
      holdsSecretManifest(one) ||
      showsCredentialLoosely(one) ||
      holdsEncodedJson(one) ||
      holdsKnownToken(one);
    return cached(this.#forms, text, () => {
      const decoded = decodeBase64Text(text);
      return hasForm(text) || (decoded !== undefined && hasForm(decoded));
    });
  }

  override inText(text: string): boolean {
    return super.inText(text) || this.#hasForm(text) || this.#hidden().isIn(text);
  }

  override inKey(key: string): boolean {
    if (super.inKey(key)) return true;
    const text = key.slice(2, -2);
    return key.startsWith('["') && (this.#hasForm(text) || this.#hidden().isIn(text, MIN_IN_ADDRESS_LENGTH));
  }

  override isOne(text: string): boolean {
    return super.isOne(text) || this.#hidden().has(text);
  }

  override isCopiedIn(text: string): boolean {
    return super.isCopiedIn(text) || this.#hidden().isIn(text) || this.hide.matches(text) || holdsSecretManifest(text);
  }

  override replaceIn(text: string, replace: (secret: string) => string): string {
    // A pattern goes first, as it may no longer match once a part is replaced.
    return this.#hidden().replaceIn(super.replaceIn(this.hide.replaceIn(text, replace), replace), replace);
  }

  override within(secrecy: Secrecy, parent: Maybe, step: Step): Secrecy {
    if (isSecretData(parent, step)) {
      const keys = Object.fromEntries(entries(child(parent, step)).map(([key]) => [key, true]));
      return { masks: [...secrecy.masks.map((mask) => child(mask, step)), keys], named: true };
    }
    const inner = super.within(secrecy, parent, step);
    return followsSecretFlag(parent, step) ? { ...inner, named: true } : inner;
  }

  override at(owner: Owner, at: Cursor): Secrecy {
    if (liesInSecretData(at)) return MARKED;
    const secrecy = super.at(owner, at);
    const isArgument =
      followsSecretFlag(at.parent.before, at.beforePath.at(-1)) || followsSecretFlag(at.parent.after, at.path.at(-1));
    return isArgument ? { ...secrecy, named: true } : secrecy;
  }

  override depth(owner: Owner, at: Cursor): number | undefined {
    const marked = super.depth(owner, at);
    const last = at.path.slice(0, marked).findIndex((_, index) => this.isHidden(owner, at.path.slice(0, index + 1)));
    return last < 0 ? marked : last + 1;
  }

  override isListed(owner: Owner, path: Path): boolean {
    return super.isListed(owner, path) || this.isHidden(owner, path);
  }

  /** Whether `hide` names the path, which may lead into a document. */
  isHidden({ type }: Owner, path: Path): boolean {
    return this.hide.entries.length > 0 && this.hide.covers(type, formatPath(path));
  }
}
