import { byText } from "../common/collections.ts";
import type { Message } from "../messages/message.ts";
import { JUDGE } from "../messages/judge.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { child, children, isNull, stringAt, valueAt } from "../plan/value.ts";
import { parseArn } from "../rules/forms.ts";
import { placeNamed, siteOf, wasUnset, type Site, type Subject } from "../rules/site.ts";
import { findingAt, surelyReal, surelySpurious, type Finding, type Outcome } from "./finding.ts";
import type { Lookup } from "./lookup.ts";
import { NO_VALUES } from "./partial.ts";
import { pathsOn } from "./replace-paths.ts";
import { differencesOf, type Subjects } from "./subject.ts";
import { verdictOfUpdate } from "./verdict.ts";

export interface JudgedDrift {
  readonly resource: ResourceChange;
  /** The rules are written for a plan, so its findings undo the drift: from the refreshed value to the stored one. */
  readonly outcome: Outcome;
}

const GONE: Outcome = { ...surelyReal("action"), findings: [] };

/** Why a refreshed value does not mean that anyone changed it. */
function whyHarmless({ subject, path, facts, before: live, after: stored }: Site): Message | undefined {
  if (facts.has("volatile")) return JUDGE.volatile;
  const setter = placeNamed(subject, String(path[0])).facts.text("set-by");
  const id = child(subject.before, "id");
  if (setter !== undefined && id && subject.others(setter).some((values) => children(values).includes(id)))
    return JUDGE.setElsewhere;
  const isOwnRegion = path.join() === "region" && (parseArn(stringAt(subject.after, "arn"))?.region || live) === live;
  return isNull(stored) && isOwnRegion ? JUDGE.newlyRecorded : undefined;
}

function findingOf(site: Site): Finding {
  const reason = whyHarmless(site);
  if (reason === undefined) return findingAt(site);
  return { ...surelySpurious("only-reported", reason), site };
}

function outcomeOf(lookup: Lookup, subjects: Subjects, drift: ResourceChange): Outcome {
  if (drift.action === "delete") return GONE;
  const { before, after, beforeSensitive, afterSensitive, type } = drift;
  const undone = { before: after, after: before, beforeSensitive: afterSensitive, afterSensitive: beforeSensitive };
  const subject: Subject = { ...subjects.plain({ type, ...undone }), stored: (path) => valueAt(before, path) };
  const planned = lookup.resource(drift.address);
  const findings = differencesOf(subject).map((difference) => {
    const forces = wasUnset(difference) && planned !== undefined && pathsOn(planned, difference).length > 0;
    return findingOf({ ...siteOf(subject, difference), forces });
  });
  return { ...(lookup.plan.format === "stream" ? NO_VALUES : verdictOfUpdate(drift, findings)), findings };
}

/** What the refresh found changed outside Terraform. */
export function judgeDrift(lookup: Lookup, subjects: Subjects): JudgedDrift[] {
  return lookup.plan.drift
    .filter(({ managed, action }) => managed && action !== "no-op")
    .sort(byText(({ address }) => address))
    .map((resource) => ({ resource, outcome: outcomeOf(lookup, subjects, resource) }));
}
