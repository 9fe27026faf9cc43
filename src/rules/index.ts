import { jsonFormatting } from "./json-formatting.ts";
import { lostAtRefresh } from "./lost-at-refresh.ts";
import { nullVsDefault } from "./null-vs-default.ts";
import { nullVsEmpty } from "./null-vs-empty.ts";
import type { Rule } from "./rule.ts";
import { storedResult } from "./stored-result.ts";
import { unorderedCollection } from "./unordered-collection.ts";

/** Of two rules with the same standing, the earlier one explains the difference. Canonical forms chain in this order. */
export const RULES: readonly Rule[] = [
  storedResult,
  nullVsEmpty,
  lostAtRefresh,
  nullVsDefault,
  unorderedCollection,
  jsonFormatting,
];
