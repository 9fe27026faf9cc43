import { canonicalDecimal } from "../../plan/decimal.ts";
import { defineRule, onString } from "../rule.ts";

const QUANTITY = /^(\d{1,20})(?:\.(\d{1,20}))?(?:([KMGTPE])i|([numkMGTPE]))$/;
const POWERS: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

export const quantity = defineRule({
  id: "quantity",
  canonical: onString((text) => {
    const [, whole, fraction = "", binary, decimal = ""] = QUANTITY.exec(text) ?? [];
    if (whole === undefined) return undefined;
    const factor = binary === undefined ? 1n : 1024n ** BigInt("KMGTPE".indexOf(binary) + 1);
    return canonicalDecimal(`${BigInt(whole + fraction) * factor}e${(POWERS[decimal] ?? 0) - fraction.length}`);
  }),
  strength({ before, after, attribute }) {
    const isBinary = [before, after].every((side) => typeof side === "string" && side.endsWith("i"));
    return isBinary || /(limits|requests|capacity|hard)\./.test(attribute) ? "proven" : "likely";
  },
});
