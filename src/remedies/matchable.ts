import { children, isNull, isZero, UNKNOWN } from "../plan/value.ts";
import { inDocument, isLegacy } from "../rules/site.ts";
import type { Finding } from "../judge/finding.ts";

/** As text, index 10 sorts before index 2. */
const MAX_IN_ORDER = 10;

/** Whether some configuration would plan the very value that the state has at a difference. */
export function canMatch({ site, rule }: Pick<Finding, "site" | "rule">): boolean {
  const { kind, before, after, facts, subject, path } = site;
  if (kind === "order") return !facts.has("text-indexed") || children(before).length <= MAX_IN_ORDER;
  if (kind !== "value" || after === UNKNOWN || inDocument(site) || !(isNull(before) || before === "")) return true;
  // The only way to ask for no value is to leave the argument out, and then the provider may fill it in.
  const setting = subject.setting(path);
  if (setting === "unset") return before === "" && isZero(after);
  if (facts.has("always-present")) return false;
  if (isLegacy(site) && facts.has("computed") && setting === "set") return true;
  if (facts.has("default")) return before === "" && facts.get("default") === "";
  return setting === "set" || rule !== "null-vs-default";
}

/** Both sides are gzip of the same bytes. The compressor differs, and a configuration does not choose that. */
export function isRecompressed({ site: { before, after }, rule }: Pick<Finding, "site" | "rule">): boolean {
  const [left, right] = [before, after].map((side) =>
    typeof side === "string" && side.startsWith("H4sI") ? side.replace(/[\r\n]/g, "") : undefined,
  );
  return rule === "encoding-or-hash" && left !== undefined && right !== undefined && left !== right;
}
