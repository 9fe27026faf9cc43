import { once } from "../common/collections.ts";
import { NOTE } from "../messages/comment.ts";
import type { ChangeReport, Location, PlanReport } from "../report/schema.ts";
import { code, plain, type Line } from "./blocks.ts";

/** What the place where a report is shown can do. */
export interface Medium {
  readonly hasFolds: boolean;
  /** A reader can approve with a comment. */
  readonly inPullRequest: boolean;
  /** It describes the default branch, and gates nothing. */
  readonly inIssue?: boolean;
  /** The page of the repository's root folder at the commit that was planned. */
  readonly sourceUrl?: string | undefined;
}

export interface View extends Medium {
  /** The sentences and snippets that the report has shown so far. */
  readonly shown: Set<string>;
}

export interface Item {
  readonly change: ChangeReport;
  readonly plan: PlanReport;
  /** The plan's name, where nothing above the change gives it. */
  readonly label?: string | undefined;
}

/** Those of the texts that are not shown yet. From now on they count as shown. */
export function firstTime({ shown }: Pick<View, "shown">, texts: readonly (string | undefined)[]): string[] {
  return texts.filter((one): one is string => one !== undefined && one !== "" && shown.size < shown.add(one).size);
}

export function nameOf({ address, deposed }: Pick<ChangeReport, "address" | "deposed">): string {
  return deposed === undefined ? address : plain(NOTE.deposed({ address, key: deposed }));
}

const astray = once(() => new RegExp(String.raw`^\.{0,2}$|[\\\p{C}]`, "u"));

/** A saved report can name any file. One that climbs would make a link under our name lead out of the repository. */
export function isInRepository({ file, inRepository }: Location): boolean {
  return inRepository && file.split("/").every((step) => !astray().test(step));
}

export const placeOf = (location: Location | undefined): string =>
  location ? `${location.file}:${location.line}` : "";

const encoded = (step: string): string =>
  encodeURIComponent(step).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** A line of the source, as a link where one can lead there. */
export function linkTo({ sourceUrl }: Medium, location: Location | undefined): Line {
  if (location === undefined) return [];
  if (sourceUrl === undefined || !isInRepository(location)) return code(placeOf(location));
  const href = `${sourceUrl}/${location.file.split("/").map(encoded).join("/")}#L${location.line}`;
  return [{ style: "code", text: placeOf(location), href }];
}
