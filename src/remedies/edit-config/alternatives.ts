import { basename } from "node:path";
import { unique } from "../../common/collections.ts";
import type { Evaluation } from "../../configuration/evaluate.ts";
import { summarizer } from "../../configuration/reads.ts";
import type { Attribute, Range, Span } from "../../hcl/hcl.ts";
import { hclArgument, quoted } from "../../hcl/print.ts";
import { provenanceOf } from "../../hcl/values/value.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { equal, isList, valueAt, type Maybe } from "../../plan/value.ts";
import type { Message } from "../../messages/message.ts";
import { EDIT } from "../../messages/remedies.ts";
import { readsOf } from "../proof/users.ts";
import type { Edit } from "../remedy.ts";
import { storedAt, type Argument } from "./arguments.ts";

/** Edits that keep an argument's references. They are only guesses: the proof tells which of them is right. */

export interface Alternative {
  readonly edits: readonly Edit[];
  readonly span: Span;
  /** What it does, and where. */
  readonly note: Message;
}

const MAX_PLACES = 8;
const RECASING = /^(upper|lower)\(/;

export const isAttribute = (span: Span | undefined): span is Attribute => span !== undefined && "expression" in span;

/** The places that a value was made from, those furthest upstream first. */
const placesIn = summarizer<readonly Attribute[]>((read, parts) =>
  unique([...parts.flat(), ...(read?.kind === "place" && isAttribute(read.span) ? [read.span] : [])]).slice(
    0,
    MAX_PLACES,
  ),
);

interface Written {
  readonly name: string;
  readonly text: string;
  readonly range: Range;
}

/** An argument's expression. Terragrunt's shared files are left alone, since not every unit can be evaluated. */
function writtenIn({ range, file }: Attribute): Written | undefined {
  if (!range || !file.inRepository || (file.path.endsWith(".hcl") && basename(file.path) !== "terragrunt.hcl"))
    return undefined;
  const [lead, name] = /^([\w-]+)\s*=\s*/.exec(file.text.slice(range.start, range.end)) ?? [];
  if (lead === undefined || name === undefined) return undefined;
  const start = range.start + lead.length;
  return { name, text: file.text.slice(start, range.end), range: { ...range, start } };
}

const where = ({ file, line }: Span): string => `${file.path}:${line}`;

/** Replaces the one string that spells the planned value, or else a whole constant. */
function atSource(place: Attribute, planned: Maybe, stored: NonNullable<Maybe> | null): Edit[] {
  const written = writtenIn(place);
  if (written === undefined) return [];
  const { name, text, range } = written;
  const heading = `At ${where(place)}:`;
  if (typeof planned !== "string" || typeof stored !== "string") {
    const isConstant = readsOf(place).length === 0 && stored !== null;
    return isConstant ? [{ range: place.range, heading, text: `${name} = ${hclArgument(stored, false)}` }] : [];
  }
  const [old, fresh] = [quoted(planned), quoted(stored)];
  const found: Edit[] = [];
  for (let at = text.indexOf(old); at >= 0 && found.length < MAX_PLACES; at = text.indexOf(old, at + 1)) {
    const start = range.start + at;
    const key = at === 0 ? name : /(?<![\w-])([\w-]+)"?\s*[=:]\s*$/.exec(text.slice(Math.max(0, at - 80), at))?.[1];
    const instead = key === undefined ? fresh : `${key} = ${fresh}`;
    found.push({ range: { ...range, start, end: start + old.length }, form: "inline", text: fresh, heading, instead });
  }
  return found;
}

type Wrap = (expression: string) => string;

function wrapsFor(planned: Maybe, stored: Maybe): Wrap[] {
  const call =
    (name: string, ...more: string[]): Wrap =>
    (text) =>
      `${name}(${[text, ...more].join(", ")})`;
  if (isList(planned) && isList(stored))
    return planned.every((one) => typeof one === "string") && equal(planned.toSorted(), stored) ? [call("sort")] : [];
  if (typeof planned !== "string" || typeof stored !== "string") return [];
  const [extra, lacking] = [planned.slice(stored.length), stored.slice(planned.length)];
  const isMark = (text: string): boolean => /^[\s./]{1,2}$/.test(text);
  const wraps: [boolean, Wrap][] = [
    [planned.toUpperCase() === stored, call("upper")],
    [planned.toLowerCase() === stored, call("lower")],
    [planned.replace(/(?<![\r\n])[\r\n]+$/, "") === stored, call("chomp")],
    [planned.trim() === stored, call("trimspace")],
    [planned.startsWith(stored) && isMark(extra), call("trimsuffix", quoted(extra))],
    [stored.startsWith(planned) && isMark(lacking), (text) => `"\${${text}}${quoted(lacking).slice(1)}`],
  ];
  return wraps.flatMap(([fits, wrap]) => (fits ? wrap : []));
}

function wrapped(place: Attribute, wrap: Wrap, isElsewhere: boolean): Alternative[] {
  const written = writtenIn(place);
  if (written === undefined || !/\.(tf|tofu|hcl)$/.test(place.file.path) || readsOf(place).length === 0) return [];
  const isRecased = place.expression.kind === "call" && RECASING.test(written.text) && RECASING.test(wrap(""));
  // A here-document ends on a line of its own.
  const inner = written.text.startsWith("<<") ? `${written.text}\n` : written.text;
  const text = wrap(isRecased ? inner.replace(RECASING, "").slice(0, -1) : inner);
  const heading = isElsewhere ? `At ${where(place)}:` : undefined;
  const instead = `${written.name} = ${written.text.includes("\n") ? wrap("...") : text}`;
  const note = EDIT.wrap({ place: where(place) });
  return [{ edits: [{ range: written.range, form: "inline", text, heading, instead }], span: place, note }];
}

/** Best first: the literal at its source, and then a function around the expression. */
export function alternativesFor(
  before: Evaluation,
  targets: readonly ResourceChange[],
  argument: Argument,
  own: Span | undefined,
): Alternative[] {
  const { form, path, site } = argument;
  const [first] = targets;
  if (form !== "value" || first === undefined || !isAttribute(own)) return [];
  const placesOf = ({ address }: ResourceChange): Attribute[] => {
    const repeated = before.block(address)?.attributes.get("for_each");
    const upstream = placesIn(provenanceOf(before.argument(address, String(path[0]))));
    return unique([...upstream, ...(repeated && readsOf(repeated).length === 0 ? [repeated] : []), own]);
  };
  const literalsOf = (one: ResourceChange): { edit: Edit; span: Attribute }[] => {
    const whole = [valueAt(one.after, path), storedAt(one, argument)] as const;
    const leaf = [valueAt(one.after, site.path), valueAt(one.before, site.beforePath) ?? null] as const;
    const pairs = site.path.length > path.length && typeof leaf[0] === "string" ? [leaf, whole] : [whole];
    return pairs.flatMap(([planned, stored]) =>
      placesOf(one).flatMap((span) => atSource(span, planned, stored).map((edit) => ({ edit, span }))),
    );
  };
  const each = targets.length > MAX_PLACES * 4 ? [] : targets.map(literalsOf);
  const literals = (each[0] ?? []).slice(0, MAX_PLACES).map(({ span }, index): Alternative => {
    const edits = each.flatMap((all) => (all[index] ?? all[0])?.edit ?? []);
    const distinct = [...new Map(edits.map((one) => [`${one.range?.file.path} ${one.range?.start}`, one])).values()];
    return { edits: distinct, span, note: EDIT.setAt({ place: where(span) }) };
  });
  const wraps = wrapsFor(valueAt(first.after, path), storedAt(first, argument));
  const places = placesOf(first).toReversed();
  return [...literals, ...wraps.flatMap((wrap) => places.flatMap((place) => wrapped(place, wrap, place !== own)))];
}
