import type { Catalog, Facts } from "../catalog/catalog.ts";
import { cached } from "../common/collections.ts";
import type { Both, Cursor, Difference } from "../diff/diff.ts";
import type { Setting } from "../plan/configuration.ts";
import { dotted, snakeCase } from "../plan/path.ts";
import type { Owner } from "../plan/plan.ts";
import { isEmpty, isList, isNull, type Maybe, type Path, type Value } from "../plan/value.ts";

/** The resource or output whose differences are judged, and what the rest of the plan says about it. */
export interface Subject extends Owner {
  readonly catalog: Catalog;
  /** Its values come from text, which leaves out what does not change, and has stand-ins for what it hides. */
  readonly isPartial: boolean;
  setting(path: Path): Setting["state"];
  /** Whether Terraform names the difference as a cause of a replacement. */
  forces(at: Cursor): boolean;
  isSecret(at: Cursor): boolean;
  /** The value that the state held before the refresh, if the refresh changed the resource. */
  stored(path: Path): Maybe;
  /** Whether the refresh found the value, or the list that holds it, changed outside Terraform. */
  drifted(path: Path): boolean;
  /** The known values of every resource and data source of a type. */
  others(type: string): readonly Value[];
}

/** An attribute of a subject. */
export interface Place {
  readonly subject: Subject;
  /** As the catalog writes it. */
  readonly attribute: string;
  /** The last name of its path, in snake case. */
  readonly name: string;
  readonly facts: Facts;
}

/** A difference at its place. */
export interface Site extends Place, Difference {
  readonly forces: boolean;
}

const lastNames = new Map<string, string>();

const lastName = (attribute: string): string =>
  snakeCase(attribute.slice(Math.max(attribute.lastIndexOf("."), attribute.lastIndexOf(">")) + 1));

export function placeNamed(subject: Subject, attribute: string): Place {
  const name = cached(lastNames, attribute, lastName);
  return { subject, attribute, name, facts: subject.catalog.at(subject.type, attribute, subject.before) };
}

/** Whether the resource is built on Terraform's older plugin SDK, which takes a zero value for none. */
export const isLegacy = ({ subject }: Place): boolean => placeNamed(subject, "").facts.has("legacy-sdk");

export function placeOf(subject: Subject, { path, documents }: Pick<Cursor, "path" | "documents">): Place {
  if (documents[0] === undefined) return placeNamed(subject, dotted(path));
  const { depth } = documents[0];
  const [outside, inside] = [dotted(path.slice(0, depth)), dotted(path.slice(depth))];
  return placeNamed(subject, inside === "" ? outside : `${outside}>${inside}`);
}

/** The place of something within the value at `place`. */
export function placeWithin(place: Place, path: Path, startsDocument = false): Place {
  const rest = dotted(path);
  if (rest === "") return place;
  const joint = startsDocument && !place.attribute.includes(">") ? ">" : ".";
  return placeNamed(place.subject, place.attribute === "" ? rest : place.attribute + joint + rest);
}

/** The blocks and objects around a place, innermost first, up to the start of its document. */
export function placesAbove({ subject, attribute }: Place): Place[] {
  if (!attribute.includes(".")) return [];
  const ends = [...attribute.matchAll(/\./g)].map(({ index }) => index).filter((end) => end > attribute.indexOf(">"));
  return ends.reverse().map((end) => placeNamed(subject, attribute.slice(0, end)));
}

export function siteOf(subject: Subject, difference: Difference): Site {
  const { before, after, path, beforePath, parent, documents, kind } = difference;
  const { attribute, name, facts } = placeOf(subject, difference);
  const forces = subject.forces(difference);
  return { before, after, path, beforePath, parent, documents, kind, subject, attribute, name, facts, forces };
}

export const inDocument = (site: Cursor): boolean => site.documents.length > 0;

/** The two sides, if both are strings. */
export function bothTexts({ before, after }: Both): [string, string] | undefined {
  return typeof before === "string" && typeof after === "string" ? [before, after] : undefined;
}

/** Whether the difference adds or removes an element of a list, not a key or an attribute. */
export function isElement({ kind, parent }: Difference): boolean {
  return (kind === "added" || kind === "removed") && (isList(parent.before) || isList(parent.after));
}

/** Whether the state has nothing here: null or an empty value. `false` is a value, and a gap in a map is an edit. */
export function wasUnset(site: Difference): boolean {
  if (site.kind === "added") return isEmpty(site.parent.before);
  return site.kind === "value" && (isEmpty(site.before) || site.before === 0);
}

/** Whether the plan has nothing here. An empty value that the configuration writes is set. */
export function becomesUnset(site: Site): boolean {
  if (site.kind !== "removed") return site.kind === "value" && isNull(site.after);
  return isEmpty(site.parent.after) && site.subject.setting(site.path.slice(0, -1)) !== "set";
}

/** The value of a difference that has one on one side only. */
export function loneValue({ before, after }: Difference): Maybe {
  return isEmpty(before) || (before === 0 && !isEmpty(after)) ? after : before;
}
