import type { Cursor } from "../diff/diff.ts";
import type { Owner } from "../plan/plan.ts";
import type { Maybe, Path } from "../plan/value.ts";
import { code, codeList, number } from "./prose.ts";

/** How the parts of a plan are written. The report supplies it, and hides what is secret. */
export interface Display {
  address(address: string): string;
  path(path: Path): string;
  site(site: Cursor & { readonly subject: Owner }): string;
  value(value: Maybe): string;
  sides(before: Maybe, after: Maybe): [before: string, after: string];
}

/** Text that can be written only once it is known what to hide, such as one side of a difference. */
export type Deferred = (display: Display) => string;

/** What each kind of placeholder takes. `{{name}}` is short for `{{name:code}}`. */
interface Kinds {
  /** Any text, in a code span. */
  code: string | Deferred;
  codes: readonly string[] | ((display: Display) => readonly string[]);
  /** Like `codes`, for a terminal, which has room for more. */
  list: readonly string[];
  address: string;
  addresses: readonly string[];
  path: Path;
  value: Maybe;
  number: number;
  /** A word of our own, such as a noun of the catalog. It is never text from a plan. */
  word: string;
  /** Other whole sentences. */
  message: Message;
}

type Field<F> = F extends `${infer Name}:${infer Kind extends keyof Kinds}`
  ? Record<Name, Kinds[Kind]>
  : Record<F & string, Kinds["code"]>;
type Fields<S> = S extends `${string}{{${infer F}}}${infer Rest}` ? Field<F> & Fields<Rest> : unknown;

/** Whole sentences. Of two forms, `count` chooses one. */
export type Template = string | { readonly one: string; readonly other: string };

type Data<T> = T extends { one: infer One; other: infer Other }
  ? Fields<One> & Fields<Other> & { count: number }
  : Fields<T>;

interface Part {
  readonly id: string;
  readonly template: Template;
  readonly data: Readonly<Record<string, unknown>>;
}

/** What a stage reports: one or more ids, each with its data. It has no text until it is formatted. */
export interface Message {
  readonly parts: readonly Part[];
}

export type Messages<T> = {
  readonly [Id in keyof T]: unknown extends Data<T[Id]> ? Message : (data: Data<T[Id]>) => Message;
};

/** A template without placeholders gives its message, and any other a function of its data. */
export function defineMessages<const T extends Record<string, Template>>(group: string, templates: T): Messages<T> {
  const entries = Object.entries(templates).map(([name, template]) => {
    const make = (data: Part["data"]): Message => ({ parts: [{ id: `${group}.${name}`, template, data }] });
    return [name, typeof template === "string" && !template.includes("{{") ? make({}) : make];
  });
  return Object.fromEntries(entries) as Messages<T>;
}

/** One after another, without those that are left out. */
export function sentences(...all: (Message | false | undefined)[]): Message {
  return { parts: all.flatMap((one) => (one ? one.parts : [])) };
}

export const idsOf = ({ parts }: Message): string[] => parts.map(({ id }) => id);

const WRITERS: { readonly [Kind in keyof Kinds]: (value: Kinds[Kind], display: Display) => string } = {
  code: (text, display) => code(typeof text === "string" ? text : text(display)),
  codes: (texts, display) => codeList(typeof texts === "function" ? texts(display) : texts),
  list: (texts) => codeList(texts, 20),
  address: (address, display) => code(display.address(address)),
  addresses: (all, display) => codeList([...new Set(all)].map((one) => display.address(one))),
  path: (path, display) => code(display.path(path)),
  value: (value, display) => code(display.value(value)),
  number,
  word: (word) => word,
  message: (message, display) => format(message, display),
};

const NOT_SHOWN = "(not shown)";

/** For text that is already redacted, or not from a plan. A value needs the report's own display. */
const AS_GIVEN: Display = {
  address: (address) => address,
  path: (path) => path.join("."),
  site: ({ path }) => path.join("."),
  value: () => NOT_SHOWN,
  sides: () => [NOT_SHOWN, NOT_SHOWN],
};

/** The message as prose. */
export function format({ parts }: Message, display = AS_GIVEN): string {
  const write = ({ template, data }: Part): string =>
    (typeof template === "string" ? template : data.count === 1 ? template.one : template.other).replace(
      /\{\{(\w+)(?::(\w+))?\}\}/g,
      (_, name: string, kind: keyof Kinds | undefined) => WRITERS[kind ?? "code"](data[name] as never, display),
    );
  return parts.map(write).join(" ");
}
