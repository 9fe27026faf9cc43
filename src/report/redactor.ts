import { cached } from "../common/collections.ts";
import type { Cursor, Document } from "../diff/diff.ts";
import { format, idsOf, type Display, type Message } from "../messages/message.ts";
import { withKeys } from "../plan/address.ts";
import { formatPath } from "../plan/path.ts";
import { isStandIn, UNCHANGED } from "../plan/unshown.ts";
import { entries, isEmpty, isList, isNull, isObject, textOf, UNKNOWN, type Maybe, type Path } from "../plan/value.ts";
import { number } from "../messages/prose.ts";
import type { Site } from "../rules/site.ts";
import { DisplaySecrets } from "../secrets/display.ts";
import { MARKED, PLAIN, type Secrecy, type Secrets } from "../secrets/secrets.ts";

export const HIDDEN = "(sensitive)";
const MAX_SHOWN = 160;
/** How much of two long strings is shown before the place where they part. */
const LEAD = 30;

/** What may be shown of a value. `withheld` is one from text, which may be a copy of a secret. */
type State = "known" | "unknown" | "hidden" | "withheld" | "absent";

const STAND_INS: Record<Exclude<State, "known">, string> = {
  unknown: "(known after apply)",
  hidden: HIDDEN,
  withheld: "(not shown)",
  absent: "(absent)",
};

/** Whether a text needs more than the one line that `Redactor.value` gives it. */
export const isLong = (text: string): boolean => text.length > MAX_SHOWN || text.trim().includes("\n");

/** What stands for a text that is not shown. */
export const sizeOf = ({ length }: string): string =>
  `(${number(length)} ${length === 1 ? "character" : "characters"})`;

/** The base64 that a place lies in. Terraform leaves it encoded, so nothing inside it is shown. */
export const encodedAround = ({ documents }: Cursor): Document | undefined =>
  documents.find(({ format }) => format === "encoding-or-hash");

function cut(text: string, from: number): string {
  const end = from + MAX_SHOWN;
  // Half of a surrogate pair is escaped by JSON.stringify, so a cut cannot break the text.
  return JSON.stringify((from > 0 ? "…" : "") + text.slice(from, end) + (end < text.length ? "…" : ""));
}

/** How many steps of a path are names. In text, a key that does not read as one may be a copy of a secret. */
function plainDepth({ path, documents }: Site): number | undefined {
  const isAttribute = (index: number): boolean =>
    index < (documents[0]?.depth ?? Infinity) && typeof path[index - 1] !== "string";
  const depth = path.findIndex(
    (step, index) =>
      typeof step === "string" && !(isAttribute(index) ? /^[a-z][a-z\d_]*$/ : /^[A-Za-z_]{1,32}$/).test(step),
  );
  return depth < 0 ? undefined : depth;
}

/** Writes a plan's addresses, paths and values for the Report, and hides what is secret. */
export class Redactor implements Display {
  readonly #addresses = new Map<string, string>();
  readonly #hiddenKeys = new Map<string, string>();
  /** Those of the hidden keys that the first release hid too, as it numbered them. */
  readonly formerKeys = new Map<string, string>();

  constructor(
    /** For hashes only. */
    readonly secrets: Secrets,
    /** The plan does not show its secrets, so any of its values may be a copy of one. */
    readonly hidesValues: boolean,
    readonly display = new DisplaySecrets(secrets),
  ) {}

  summary(message: Message): { summary: string; ids: string[] } {
    return { summary: format(message, this), ids: idsOf(message) };
  }

  reason(message: Message): { reason: string; reasonIds: string[] } {
    const { summary, ids } = this.summary(message);
    return { reason: summary, reasonIds: ids };
  }

  /** Instance keys are numbered as they are hidden, so that addresses stay distinct. */
  address(address: string): string {
    if (!address.includes('["')) return address;
    const next = (keys: Map<string, string>): string => `["(sensitive ${keys.size + 1})"]`;
    const hide = (key: string): string => {
      if (this.secrets.wasInKey(key)) this.formerKeys.set(key, next(this.formerKeys));
      return next(this.#hiddenKeys);
    };
    const shown = (key: string): string => (this.display.inKey(key) ? cached(this.#hiddenKeys, key, hide) : key);
    return cached(this.#addresses, address, () => withKeys(address, shown));
  }

  /** The first step of a resource's path is an attribute, which the schema names. */
  path(path: Path, firstIsAttribute = true): string {
    const isSecret = (key: string, index: number): boolean =>
      (index > 0 || !firstIsAttribute) && this.display.inText(key);
    return formatPath(path.map((step, index) => (typeof step === "string" && isSecret(step, index) ? HIDDEN : step)));
  }

  /** A difference's path, cut short where the keys themselves are secret. */
  site(site: Site): string {
    const depth = this.display.depth(site.subject, site) ?? (this.hidesValues ? plainDepth(site) : undefined);
    const isResource = site.subject.type !== "";
    return this.path(
      site.path.slice(0, encodedAround(site)?.depth).slice(0, Math.max(depth ?? Infinity, Number(isResource))),
      isResource,
    );
  }

  /** `isEvidence`: a spurious verdict rests on the value, which is the only reason to show one from text. */
  stateOf(value: Maybe, secrecy: Secrecy, isEvidence: boolean): State {
    if (value === undefined) return "absent";
    if (value === UNKNOWN) return "unknown";
    if (value === null) return "known";
    if (this.hidesValues && typeof value === "string" && isStandIn(value)) return "withheld";
    if (this.display.covers(value, secrecy)) return "hidden";
    if (!this.hidesValues || typeof value === "boolean" || isEmpty(value)) return "known";
    return isEvidence && !(typeof value === "string" && value.includes("\n")) ? "known" : "withheld";
  }

  /** A value on one line, cut short if it is long. */
  value(value: Maybe, secrecy = PLAIN, isEvidence = false): string {
    const state = this.stateOf(value, secrecy, isEvidence);
    if (state !== "known") return STAND_INS[state];
    if (typeof value === "string") return cut(value, 0);
    if (isList(value) || isObject(value)) return this.#container(value, secrecy, isEvidence);
    return textOf(value)?.slice(0, MAX_SHOWN) ?? "null";
  }

  /** If either side of a difference is a secret, so is the other. */
  ofBoth(before: Maybe, after: Maybe, secrecy: Secrecy): Secrecy {
    return this.display.covers(before, secrecy) || this.display.covers(after, secrecy) ? MARKED : secrecy;
  }

  sides(before: Maybe, after: Maybe, secrecy = PLAIN, isEvidence = false): [before: string, after: string] {
    const both = this.ofBoth(before, after, secrecy);
    const areTexts = both !== MARKED && !this.hidesValues && typeof before === "string" && typeof after === "string";
    if (!areTexts || Math.max(before.length, after.length) <= MAX_SHOWN)
      return [this.value(before, both, isEvidence), this.value(after, both, isEvidence)];
    let shared = 0;
    while (shared < before.length && before[shared] === after[shared]) shared++;
    const from = shared < MAX_SHOWN - LEAD ? 0 : shared - LEAD;
    return [cut(before, from), cut(after, from)];
  }

  #container(value: Maybe, secrecy: Secrecy, isEvidence: boolean): string {
    const shown: string[] = [];
    let length = 0;
    for (const [step, inner] of entries(value)) {
      if (typeof step === "string" && (isNull(inner) || step === UNCHANGED)) continue;
      if (length > MAX_SHOWN) {
        shown.push("…");
        break;
      }
      const label = typeof step === "string" ? `${this.display.inText(step) ? HIDDEN : cut(step, 0)}: ` : "";
      const text = label + this.value(inner, this.display.within(secrecy, value, step), isEvidence);
      shown.push(text);
      length += text.length + 2;
    }
    return isList(value) ? `[${shown.join(", ")}]` : `{${shown.join(", ")}}`;
  }
}
