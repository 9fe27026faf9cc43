import { RULE } from "../messages/rules.ts";
import { snakeCase } from "../plan/path.ts";
import { child, children, entries, isZero, textOf, valueAt, type Maybe } from "../plan/value.ts";
import type { Judgement } from "./judgement.ts";
import { becomesUnset, inDocument, isElement, wasUnset, type Site } from "./site.ts";

/** Why two values that no rule finds alike still do not prove an edit. */
type Doubt = Pick<Judgement, "rule" | "reason">;

const changedOutside = (site: Site): Doubt | undefined =>
  site.subject.drifted(site.path) ? { rule: "drift", reason: RULE.drifted } : undefined;

/** Whether the new value has to be declared in a list beside it, and the live object does not declare it. */
function isUndeclared({ facts, subject, after }: Site): boolean {
  const [list = "", name = ""] = facts.text("declared-in")?.split(".") ?? [];
  const declared = children(child(subject.before, list)).map((element) => child(element, name));
  return declared.length > 0 && !declared.includes(after);
}

/** A forcing attribute that is unset on one side is the commonest cause of an accident. */
function unset(site: Site): Doubt | undefined {
  if (!site.forces || inDocument(site)) return undefined;
  if (wasUnset(site) && !isUndeclared(site)) return { rule: "unset", reason: RULE.notInState };
  if (becomesUnset(site) || (site.kind === "value" && site.subject.setting(site.path) === "unset"))
    return { rule: "unset", reason: RULE.notConfigured };
  return undefined;
}

/** An element that another resource added looks just like one that was taken out of the configuration. */
function managedElsewhere(site: Site): Doubt | undefined {
  const setter = site.facts.text("set-by");
  if (setter === undefined || site.kind !== "removed" || !isElement(site)) return undefined;
  return { rule: "managed-elsewhere", reason: RULE.managedElsewhere({ type: setter }) };
}

/** What a service may raise by itself, and the settings that let it. */
const AUTO_RAISED: readonly (readonly [RegExp, RegExp])[] = [
  [/version|release/, /auto\w*_?(upgrad|updat|patch)|(upgrade|release)_channel/],
  [/size|storage|capacity|disk|_[gmt]b$/, /auto\w*_?(grow|resiz|scal|increas|expan|extend|inflat)|^max_allocated/],
  [/count|nodes|replicas|shards|partitions|units/, /auto\w*_?(scal|split|inflat)/],
];

function isOn(value: Maybe): boolean {
  const own = child(valueAt(value, [0]), "enabled") ?? value;
  return !isZero(own) && !/^(none|off|disabled?|false|\w*unspecified)$/i.test(textOf(own) ?? "");
}

function movedByService({ before, after, name, parent, subject }: Site): Doubt | undefined {
  const [old, fresh] = [textOf(before), textOf(after)];
  if (!old || !fresh || !/\d/.test(old) || old.localeCompare(fresh, "en", { numeric: true }) <= 0) return undefined;
  const settings = [...entries(parent.before), ...entries(subject.before)].filter(([, value]) => isOn(value));
  const mayMove = AUTO_RAISED.some(
    ([moved, setting]) => moved.test(name) && settings.some(([other]) => setting.test(snakeCase(String(other)))),
  );
  return mayMove ? { rule: "moved-by-service", reason: RULE.raisedByService } : undefined;
}

/**
 * That no rule finds two values alike is no proof of an edit. Before a difference may destroy something as a proven
 * edit, it has to pass these. The rules have already looked for masks, references, units and switches.
 * `isRefuted`: a rule or the catalog has shown that the two values differ in meaning.
 */
export function doubtAboutEdit(site: Site, isRefuted: boolean): Doubt | undefined {
  if (!site.forces && !site.facts.has("rebuilds")) return undefined;
  return (
    managedElsewhere(site) ?? changedOutside(site) ?? (isRefuted ? undefined : (unset(site) ?? movedByService(site)))
  );
}
