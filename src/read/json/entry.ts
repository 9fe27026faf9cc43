import { once } from "../../common/collections.ts";
import type { Value } from "../../plan/value.ts";

const STRING = String.raw`"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*"`;
/** Only those that survive a float64. */
const NUMBER = String.raw`-?(?:(?:0|[1-9]\d{0,6})\.\d{1,8}|0|[1-9]\d{0,14})`;
const LEAF = String.raw`${STRING}|null|false|true|\[\]|\{\}|${NUMBER}`;

const listOf = (inner: string): string => String.raw`\[(?:(?:${inner})(?:,(?!\])|(?=\])))+\]`;
const objectOf = (inner: string): string => String.raw`\{(?:${STRING}:(?:${inner})(?:,(?!\})|(?=\})))+\}`;

function valueOf(levels: number): string {
  if (levels === 0) return LEAF;
  const inner = valueOf(levels - 1);
  return `${LEAF}|${listOf(inner)}|${objectOf(inner)}`;
}

/** A valid value as Terraform writes it, of limited depth. Every choice is settled by its first characters. */
const VALUE = new RegExp(`${objectOf(valueOf(4))}|${LEAF}|${listOf(STRING)}`, "y");
/** A longer entry could exhaust the stack on which that pattern is matched. */
export const MAX_ENTRY_LENGTH = 120_000;

const KEY = String.raw`(?:${STRING}|0|[1-9]\d{0,8})`;
/** An entry up to its values: that of a resource that does not change, or of one in a state or in `planned_values`. */
const HEAD = new RegExp(
  [
    String.raw`^\{"address":(${STRING})(?:,"module_address":${STRING})?,"mode":"(managed|data)","type":"([\w-]+)"`,
    String.raw`,"name":${STRING}(,"index":${KEY})?(?:,"(?:provider_name|module_address|schema_version)":${KEY})*`,
    String.raw`,"(?:values|(change)":\{"actions":\["no-op"\],"before)":(?=\{)`,
  ].join(""),
);
/** What may follow the values. None of it changes what the entry means. */
const LATER_KEY =
  /,"(?:after_unknown|(?:before|after)_(?:sensitive|identity)|sensitive_values|depends_on|identity(?:_schema_version)?)":/y;
const AFTER = ',"after":';

/** An entry that is checked, and still text. */
export class Unparsed {
  constructor(
    readonly json: string,
    readonly address: string,
    readonly type: string,
    readonly managed: boolean,
    /** Otherwise it is an entry of a state. */
    readonly isNoOp: boolean,
    readonly valuesJson: string,
    private readonly tail: Tail,
  ) {}

  /** Its masks and its `depends_on`, by their names. */
  get members(): Value {
    return this.tail.members();
  }

  values(): Value {
    return JSON.parse(this.valuesJson) as Value;
  }

  whole(): Value {
    return JSON.parse(this.json) as Value;
  }
}

/** What follows an entry's values, which the instances of a block mostly share. */
interface Tail {
  readonly json: string;
  readonly members: () => Value;
}

function endOf(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/** Several times as fast as `startsWith`. */
const holdsAt = (text: string, at: number, part: string): boolean => text.slice(at, at + part.length) === part;

function valuesAt(text: string, start: number, checked: string | undefined): string | undefined {
  if (checked !== undefined && holdsAt(text, start, checked)) return checked;
  const end = endOf(VALUE, text, start);
  return end === undefined ? undefined : text.slice(start, end);
}

function tailAt(text: string, start: number, closing: string): Tail | undefined {
  let at: number | undefined = start;
  while (at !== undefined && !holdsAt(text, at, closing)) {
    at = endOf(LATER_KEY, text, at);
    at &&= endOf(VALUE, text, at);
  }
  if (at === undefined) return undefined;
  const members = `{${text.slice(start + 1, at)}}`;
  return { json: text.slice(start, at + closing.length), members: once(() => JSON.parse(members) as Value) };
}

export class EntryReader {
  /** The last one of each type. A repeat needs no check. */
  readonly #tails = { stored: new Map<string, Tail>(), noOp: new Map<string, Tail>() };
  /** A resource that does not change is in the plan three times, with the same values. */
  readonly #byAddress = new Map<string, Unparsed>();

  /** Undefined if what starts there has another form. */
  read(whole: string, offset: number): Unparsed | undefined {
    const text = whole.slice(offset, offset + MAX_ENTRY_LENGTH);
    const [head, written = "", mode, type = "", key, change] = HEAD.exec(text) ?? [];
    // Terraform 0.12 leaves the key out of some addresses.
    if (head === undefined || (key !== undefined && !written.endsWith(']"'))) return undefined;
    const earlier = this.#byAddress.get(written);
    const values = valuesAt(text, head.length, earlier?.valuesJson);
    if (values === undefined) return undefined;
    const [end, isNoOp] = [head.length + values.length, change !== undefined];
    if (isNoOp && !(holdsAt(text, end, AFTER) && holdsAt(text, end + AFTER.length, values))) return undefined;
    const at = isNoOp ? end + AFTER.length + values.length : end;
    const tail = this.#tailAt(text, at, type, isNoOp);
    if (tail === undefined) return undefined;
    const json = text.slice(0, at + tail.json.length);
    const address = earlier?.address ?? (JSON.parse(written) as string);
    const entry = new Unparsed(json, address, type, mode === "managed", isNoOp, values, tail);
    if (earlier === undefined) this.#byAddress.set(written, entry);
    return entry;
  }

  #tailAt(text: string, at: number, type: string, isNoOp: boolean): Tail | undefined {
    const tails = isNoOp ? this.#tails.noOp : this.#tails.stored;
    const last = tails.get(type);
    if (last && holdsAt(text, at, last.json)) return last;
    const tail = tailAt(text, at, isNoOp ? "}}" : "}");
    if (tail) tails.set(type, tail);
    return tail;
  }
}
