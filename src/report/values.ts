import { MAX_DOCUMENTS } from "../diff/diff.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import { parseJsonDocument } from "../plan/json.ts";
import { formatPath, IDENTIFIER, names } from "../plan/path.ts";
import type { Owner } from "../plan/plan.ts";
import { entries, isEmpty, isList, isObject, isScalar, UNKNOWN } from "../plan/value.ts";
import type { Maybe, Path, Step, Value } from "../plan/value.ts";
import { parseYamlDocuments } from "../plan/yaml.ts";
import { number } from "../messages/prose.ts";
import {
  isFile,
  isFreeText,
  textKindOfType,
  textKindWithin,
  withoutFreeText,
  type TextKind,
} from "../secrets/free-text.ts";
import { isSecretByPlace, MARKED, type Secrecy, type Secrets } from "../secrets/secrets.ts";
import { shownLines } from "./hidden-lines.ts";
import { identityOf } from "./identity.ts";
import { firstLines } from "./line-diff.ts";
import { HIDDEN, isLong, sizeOf, type Redactor } from "./redactor.ts";
import type { ValueReport } from "./schema.ts";
import { unwrapped } from "./as-written.ts";

const MAX_VALUES = 200;
const MAX_ON_A_LINE = 120;
const MAY_BE_DOCUMENT = /^\s*[[{]|\n/;

export interface Listing {
  /** Its paths, where the value is an attribute of a resource and no part of a document. */
  readonly owner?: Owner;
  /** Free text is shown by its size alone. */
  readonly hidesFreeText?: boolean;
  readonly isLeftOut?: (path: Path, value: Value) => boolean;
  /** What to show for a value that is not known yet. Without it, that is left out. */
  readonly unknown?: (path: Path) => string | undefined;
}

interface At {
  readonly path: Path;
  readonly label: string;
  readonly secrecy: Secrecy;
  readonly documents: number;
  readonly kind: TextKind;
}

/** JSON, or YAML that is plainly a map. Parsing could split a secret at a colon or a hash, so known ones go first. */
export function openDocument(secrets: Secrets, whole: string): Maybe {
  if (!MAY_BE_DOCUMENT.test(whole)) return undefined;
  const text = secrets.inText(whole) ? secrets.replaceIn(whole, () => HIDDEN) : whole;
  const isYaml = /^(---\r?\n)?(#[^!\n].*\r?\n)*"?[\w./-]+"?:\s/.test(text) && text.trim().includes("\n");
  const [only, more] = isYaml ? (parseYamlDocuments(text) ?? []) : [parseJsonDocument(text)];
  return more === undefined && !isEmpty(only) ? unwrapped(only) : undefined;
}

class Lister {
  readonly rows: ValueReport[] = [];
  more = 0;

  constructor(
    private readonly redact: Redactor,
    private readonly listing: Listing,
  ) {}

  visit(value: Value, at: At): void {
    const { secrecy, path, documents } = at;
    if (documents === 0 && (isEmpty(value) || this.listing.isLeftOut?.(path, value))) return;
    if (value === UNKNOWN) this.#add(at, this.listing.unknown?.(path));
    else if (this.rows.length >= MAX_VALUES && isScalar(value)) this.more++;
    else if (isSecretByPlace(value, secrecy)) this.#add(at, HIDDEN);
    else if (typeof value === "string") this.#text(value, at);
    else if (isScalar(value) || isEmpty(value)) this.#add(at, this.redact.value(value, secrecy));
    else if (isList(value) && value.every((one) => this.#fitsInList(one))) this.#scalars(value, at);
    else for (const [step, inner] of entries(value)) this.visit(inner, this.#into(value, step, inner, at));
  }

  /** A text of several lines or a document may be free text, or hold some. */
  #fitsInList(value: Value): boolean {
    return isScalar(value) && !(this.listing.hidesFreeText && typeof value === "string" && MAY_BE_DOCUMENT.test(value));
  }

  #add({ label }: At, value: string | undefined, lines?: string[]): void {
    if (value === undefined) return;
    if (this.rows.length >= MAX_VALUES) this.more++;
    else this.rows.push({ path: label, value, ...(lines && { lines: firstLines(lines) }) });
  }

  #into(parent: Value, step: Step, inner: Value, at: At): At {
    const [{ display: secrets }, { owner }] = [this.redact, this.listing];
    const path = [...at.path, step];
    const isListed =
      owner !== undefined && (at.documents === 0 ? secrets.isListed(owner, path) : secrets.isHidden(owner, path));
    const kind = this.listing.hidesFreeText ? textKindWithin(at.kind, parent, step, inner) : at.kind;
    const secrecy = isListed ? MARKED : secrets.within(at.secrecy, parent, step);
    if (typeof step === "number") {
      const isAlone = isList(parent) && parent.length === 1 && at.documents === 0;
      const label = isAlone ? "" : `[${this.#identity(inner, secrecy, kind) ?? step}]`;
      return { ...at, path, secrecy, kind, label: at.label + label };
    }
    const isAttribute = owner !== undefined && path.length === 1;
    const key = !isAttribute && secrets.inText(step) ? HIDDEN : step;
    return {
      ...at,
      path,
      secrecy,
      kind,
      label: at.label + (at.label && IDENTIFIER.test(key) ? "." : "") + formatPath([key]),
    };
  }

  /** A block with no name is known by its first settings, and free text must not be among them. */
  #identity(block: Value, secrecy: Secrecy, kind: TextKind): string | undefined {
    if (!isObject(block)) return undefined;
    return identityOf(this.redact.display, this.listing.hidesFreeText ? withoutFreeText(block, kind) : block, secrecy);
  }

  #scalars(list: readonly Value[], at: At): void {
    if (at.kind === "text" || at.kind === "environment") {
      this.#add(at, `(${number(list.length)} ${list.length === 1 ? "element" : "elements"})`);
      return;
    }
    const { display } = this.redact;
    const texts = list.map((one, index) => this.redact.value(one, display.within(at.secrecy, list, index)));
    const line = `[${texts.join(", ")}]`;
    if (line.length <= MAX_ON_A_LINE) this.#add(at, line);
    else this.#add(at, `(${number(list.length)} elements)`, texts);
  }

  #text(text: string, at: At): void {
    const secrets = this.redact.display;
    const { hidesFreeText } = this.listing;
    const isFree = hidesFreeText && isFreeText(at.kind, text);
    const opens = at.documents < MAX_DOCUMENTS && !isFree && !secrets.isOne(text);
    const inner = opens ? openDocument(secrets, text) : undefined;
    if (inner !== undefined) this.visit(inner, { ...at, documents: at.documents + 1 });
    else if (secrets.isOne(text)) this.#add(at, HIDDEN);
    else if (isFree || (hidesFreeText && isFile(names(at.path).at(-1) ?? "", text))) this.#add(at, sizeOf(text));
    else if (!isLong(text)) this.#add(at, this.redact.value(text, at.secrecy));
    else if (decodeBase64Text(text) !== undefined) this.#add(at, sizeOf(text));
    else {
      const lines = shownLines(secrets, text)?.filter((line, index, all) => line || index < all.length - 1);
      this.#add(at, lines ? "(text)" : HIDDEN, lines);
    }
  }
}

/** Each leaf of a value that says something, with documents opened and secrets hidden. */
export function listValues(redact: Redactor, value: Value, secrecy: Secrecy, listing: Listing): ValueReport[] {
  const lister = new Lister(redact, listing);
  lister.visit(value, { path: [], label: "", secrecy, documents: 0, kind: textKindOfType(listing.owner?.type ?? "") });
  const { rows, more } = lister;
  return more > 0 ? [...rows, { path: "…", value: `(${number(more)} more)` }] : rows;
}
