import { Catalog } from "../../catalog/catalog.ts";
import first from "./released/first.tsv?raw";
import second from "./released/second.tsv?raw";
import { factLines, parseFact } from "../../catalog/fact.ts";
import { matches } from "../../catalog/pattern.ts";

function catalogOf(...files: string[]): Catalog {
  const lines = files.flatMap(factLines);
  return new Catalog([], (type) => lines.filter((line) => matches(line.split("\t")[0] ?? "", type)).map(parseFact));
}

/** What earlier releases knew of safeguards, and so all that the author of a stored approval can have been shown. */
export const FIRST_CATALOG = catalogOf(first);
export const SECOND_CATALOG = catalogOf(first, second);
