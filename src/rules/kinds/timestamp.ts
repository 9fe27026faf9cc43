import { RULE } from "../../messages/rules.ts";
import { defineRule, onString } from "../rule.ts";
import { bothTexts } from "../site.ts";

const TIMESTAMP =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d)?(?:\.(\d{1,12}))?(?: ?(Z|UTC|[+-]\d\d:?\d\d)(?: UTC)?)?)?$/;

function parse(text: string): { local: string; fraction: string; zone: string | undefined } | undefined {
  const [, date, time = "00:00", seconds = ":00", fraction = "", zone] = TIMESTAMP.exec(text) ?? [];
  return date === undefined
    ? undefined
    : { local: `${date}T${time}${seconds}`, fraction: fraction.padEnd(12, "0"), zone };
}

export const timestamp = defineRule({
  id: "timestamp",
  forSecrets: true,
  canonical: onString((text) => {
    const parsed = parse(text);
    if (parsed?.zone === undefined) return undefined;
    const instant = Date.parse(parsed.local + parsed.zone.replace("UTC", "Z").replace(/(\d\d)(\d\d)$/, "$1:$2"));
    return Number.isNaN(instant) ? undefined : `instant ${instant}.${parsed.fraction}`;
  }),
  strength: () => "proven",
  compare(site) {
    const [before, after] = (bothTexts(site) ?? []).map(parse);
    if (before === undefined || before.local !== after?.local || (before.zone && after.zone)) return undefined;
    return before.fraction === after.fraction
      ? { strength: "likely", reason: RULE.noTimeZone, final: true }
      : undefined;
  },
});
