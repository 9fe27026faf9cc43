import { matches } from "../../catalog/pattern.ts";
import { child, entries, hasUnknown, isZero, textOf, valueAt, type Maybe, type Path } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import { inDocument, placesAbove, type Site } from "../site.ts";
import { isOffValue, offSwitchOf } from "../switches.ts";

/** A setting by its dotted name, from the nearest block around the path that has it. */
function settingNear(root: Maybe, path: Path, name: string): Maybe {
  const steps = name.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  for (let depth = path.length - 1; depth >= 0; depth--) {
    const block = valueAt(root, path.slice(0, depth));
    if (child(block, steps[0] ?? "") !== undefined) return valueAt(block, steps);
  }
  return undefined;
}

/** Whether an `only-if` fact fails on both sides. A setting that the plan does not show proves nothing. */
function isSwitchedOff({ subject, path, beforePath }: Site, condition: Maybe): boolean {
  return entries(condition).some(([name, pattern]) => {
    const wanted = textOf(pattern) ?? "";
    const sides = [
      settingNear(subject.before, beforePath, String(name)),
      settingNear(subject.after, path, String(name)),
    ];
    return sides.every((value) => {
      if (value === undefined || hasUnknown(value)) return false;
      const text = (textOf(value) ?? "").toLowerCase();
      if (wanted.startsWith("!")) return matches(wanted.slice(1).toLowerCase(), text);
      // An unset sibling may have any default.
      return wanted === "" ? text !== "" : text !== "" && !matches(wanted.toLowerCase(), text);
    });
  });
}

/** The switch of its block, or one such as `backup_enabled` beside `backup_window`, is off on both sides. */
function seemsOff({ parent, path, name, subject }: Site): boolean {
  const isOnlyBlock = path.at(-2) === 0 && valueAt(subject.after, [...path.slice(0, -2), 1]) === undefined;
  const own = isOnlyBlock ? offSwitchOf(parent.before) : undefined;
  if (own !== undefined) return own !== path.at(-1) && own === offSwitchOf(parent.after);
  return entries(parent.before).some(([step, value]) => {
    const feature = /^enable_(.+)$|^(.+)_enabled$/.exec(String(step))?.slice(1).join("");
    const isBeside = feature !== undefined && step !== name && name.startsWith(`${feature}_`);
    return isBeside && isOffValue(value) && isOffValue(child(parent.after, step));
  });
}

export const switchedOff = defineRule({
  id: "switched-off",
  forSecrets: true,
  inLiteral: () => true,
  compare(site) {
    if (inDocument(site)) return undefined;
    const conditions = [site, ...placesAbove(site)].flatMap(({ facts }) => facts.all("only-if"));
    if (conditions.some((condition) => isSwitchedOff(site, condition))) return "proven";
    // A service that kept the old value may keep the new one too.
    if (site.kind !== "value" || isZero(site.after) || !(site.forces || isZero(site.before)) || !seemsOff(site))
      return undefined;
    return isZero(site.before) ? "likely" : "unlikely";
  },
});
