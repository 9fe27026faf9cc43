import { checkSize, readDocument, type Item } from "./item.ts";
import { noPlan } from "../plan/not-a-plan.ts";

/** The keys of a `-json` stream start with `@`. */
const STARTS_AS_JSON = /^\s*(?:\[\s*)?\{\s*(?:"[^@]|\})/;

/** The plans and saved reports in a text, and at least one item. Throws an InputError if there is none. */
export async function contentsOf(text: string): Promise<Item[]> {
  if (!/\S/.test(text)) throw noPlan(text);
  if (STARTS_AS_JSON.test(text)) {
    await checkSize([text]);
    const item = readDocument(text);
    if (item) return [item];
  }
  return (await import("./log-contents.ts")).logContents(text);
}
