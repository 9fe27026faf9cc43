import { exactNumber } from "../../plan/decimal.ts";
import { defineRule } from "../rule.ts";
import { bothTexts } from "../site.ts";

/** No leading zero: `007` and `0755` are codes. */
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,3})?$/;
const MEASURE =
  /threshold|weight|ratio|rate|price|amount|percent|factor|capacity|cpu|memory|size|limit|latitude|longitude|critical|warning/;

export const numberVsString = defineRule({
  id: "number-vs-string",
  canonical(value) {
    if (value === "true" || value === "false") return value === "true";
    return typeof value === "string" && NUMBER.test(value) ? (exactNumber(value) ?? value) : value;
  },
  strength(site) {
    if (site.documents.at(-1)?.format === "yaml-formatting") return "matters";
    const sides = [site.before, site.after].map(String);
    if (sides[0] === sides[1]) return "likely";
    if (/version|tag|release|revision/.test(site.name)) return "matters";
    // `1.10` against `1.1` is two versions more often than one number.
    const bothHaveFractions =
      bothTexts(site)?.every((text) => /^\d+\.\d+$/.test(text) && /\.0*[1-9]/.test(text)) === true;
    return bothHaveFractions && !MEASURE.test(site.attribute) ? "matters" : "likely";
  },
});
