import * as z from "zod/mini";

/** One spelling for a name that is often a folder's path, so that every runner gives the same fingerprints. */
export function plainName(name: string): string {
  return name
    .trim()
    .replaceAll("\\", "/")
    .replace(/^\.\/(?=.)/, "")
    .replace(/(?<=.)\/$/, "");
}

/** Only `none` and `[]` give an empty list, since an unset variable yields neither. */
function listed(text: string): unknown {
  if (text === "none") return [];
  if (!/^(\[\s*(["[\]{\d]|$)|\{|null$)/.test(text)) {
    const names = text.split(/[,\r\n]/).filter((name) => name.trim() !== "");
    return names.length > 0 ? names : undefined;
  }
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const FAULT = 'must be names with commas, a JSON list of names, or "none" if there is nothing to plan';

export const expectedPlans = z.pipe(
  z.pipe(
    z.string(),
    z.transform((text) => listed(text.trim())),
  ),
  z.array(z.pipe(z.string(FAULT).check(z.regex(/\S/, FAULT)), z.transform(plainName)), FAULT),
);
