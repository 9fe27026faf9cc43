import { parseJsonDocument } from "../../plan/json.ts";
import { catalogSays, defineRule } from "../rule.ts";
import type { Place } from "../site.ts";

/** Whether the catalog says that a string is kept byte for byte, whatever it holds. */
export const bytesMatter = (place: Place): boolean => catalogSays(place.facts, "json-formatting") === "matters";

export const jsonFormatting = defineRule({
  id: "json-formatting",
  inLiteral: () => true,
  forSecrets: true,
  open: parseJsonDocument,
});
