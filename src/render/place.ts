import { once } from "../common/collections.ts";
import type { Location } from "../report/schema.ts";
import { code, line, type Line } from "./blocks.ts";

/** Shows a line of the source, as a link where one can lead there. */
export type ShowPlace = (location: Location) => Line;

const astray = once(() => new RegExp(String.raw`^\.{0,2}$|[\\\p{C}]`, "u"));

/** A saved report can name any file. One that climbs would make a link under our name lead out of the repository. */
export function isInRepository({ file, inRepository }: Location): boolean {
  return inRepository && file.split("/").every((step) => !astray().test(step));
}

const encoded = (step: string): string =>
  encodeURIComponent(step).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** `sourceUrl` is the page of the repository's root folder at the commit that was planned. */
export function placesUnder(sourceUrl: string | undefined): ShowPlace {
  return (location) => {
    const text = `${location.file}:${location.line}`;
    if (sourceUrl === undefined || !isInRepository(location)) return code(text);
    const href = `${sourceUrl}/${location.file.split("/").map(encoded).join("/")}#L${location.line}`;
    return [{ style: "code", text, href }];
  };
}

/** " at `main.tf:7`", or nothing. */
export function at(place: ShowPlace, location: Location | undefined): Line {
  return location ? line` at ${place(location)}` : [];
}
