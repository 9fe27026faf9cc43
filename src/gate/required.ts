import { uniqueBy } from "../common/collections.ts";
import { format } from "../messages/message.ts";
import { SAVED } from "../messages/report.ts";
import { hash } from "../common/hash.ts";
import { withWarning } from "../report/queries.ts";
import type { ChangeReport, PlanReport } from "../report/schema.ts";
import type { Requirement } from "../settings/config/schema.ts";
import { coversPlan, overlapOf, selects } from "../settings/config/select.ts";

/** `unsure`: the plan does not show enough to tell. */
type Answer = "yes" | "unsure" | "no";

const all = (...answers: Answer[]): Answer =>
  answers.includes("no") ? "no" : answers.includes("unsure") ? "unsure" : "yes";

const withoutTextKeys = (address: string): string => address.replace(/\["(?:[^"\\]|\\.){0,1000}"\]/g, "");

/** A resource that moves away from an address is still that address's concern. */
function byName(entry: Requirement, { type, address, previousAddress = address }: ChangeReport): Answer {
  const addresses = [address, previousAddress];
  if (addresses.some((one) => selects(entry, { type, address: one }))) return "yes";
  const anyKey = { ...entry, address: entry.address?.map(withoutTextKeys) };
  const hidden = addresses.filter((one) => one.includes("(sensitive"));
  return hidden.some((one) => selects(anyKey, { type, address: withoutTextKeys(one) })) ? "unsure" : "no";
}

function byAction({ actions }: Requirement, { action, imported, previousAddress }: ChangeReport): Answer {
  const own = [action, imported && "import", previousAddress !== undefined && "move"];
  if (actions === undefined || actions.some((one) => own.includes(one))) return "yes";
  return action === "unknown" ? "unsure" : "no";
}

function overlap(patterns: readonly string[], paths: readonly string[]): Answer {
  const found = new Set(patterns.flatMap((pattern) => paths.map((path) => overlapOf(pattern, path))));
  return found.has("inside") ? "yes" : found.has("around") ? "unsure" : "no";
}

/** A create or a delete changes every attribute that it has. */
function byAttribute({ attributes }: Requirement, change: ChangeReport, { format: kind }: PlanReport): Answer {
  const { action, differences, values, unlisted = [] } = change;
  if (attributes === undefined) return "yes";
  if (action === "move" || action === "import" || action === "forget") return "no";
  const isListed = action === "create" || action === "delete";
  const paths = [...differences, ...(values ?? [])].map(({ path }) => path);
  const answer = overlap(attributes, [...paths, ...unlisted]);
  const isShown = isListed
    ? values !== undefined && !paths.includes("…")
    : action !== "unknown" && kind !== "stream" && (kind === "json" || paths.length > 0);
  return answer === "no" && !isShown ? "unsure" : answer;
}

/** A replacement's own fingerprint may stand only for what forces it, and the entry may be about another attribute. */
function coveringValues(change: ChangeReport, plan: string): ChangeReport {
  const values = change.digest ?? change.textDigest;
  const fingerprint = values === undefined ? undefined : hash([plan, values]).slice(0, 16);
  return { ...change, fingerprint, earlier: [], outdated: undefined, former: undefined };
}

interface Match {
  readonly entry: Requirement;
  readonly isSure: boolean;
}

function marked(change: ChangeReport, plan: string, matches: readonly Match[]): ChangeReport {
  if (matches.length === 0) return change;
  const required = matches.map(({ entry, isSure }) => ({
    reason: entry.reason.normalize().trim().replace(/\s+/g, " "),
    ...(!isSure && { unsure: true }),
  }));
  const unforcing = change.differences.flatMap(({ forcesReplacement, path }) => (forcesReplacement ? [] : path));
  const ridesAlong =
    change.action === "replace" && matches.some(({ entry }) => overlap(entry.attributes ?? [], unforcing) !== "no");
  const own = {
    ...(ridesAlong ? coveringValues(change, plan) : change),
    required: uniqueBy(required, (one) => JSON.stringify(one)),
  };
  const isNews = own.fingerprint === undefined && !own.warnings.includes(format(SAVED.noFingerprint));
  return isNews ? withWarning(own, SAVED.noFingerprint) : own;
}

/** The plans, with `required` on each change that an entry matches or may match. `more-than` counts over all of them. */
export function withRequirements(
  plans: readonly PlanReport[],
  entries: readonly Requirement[],
  today: string,
): readonly PlanReport[] {
  if (entries.length === 0) return plans;
  const matches = new Map<ChangeReport, Match[]>();
  for (const entry of entries.filter(({ expires = today }) => expires >= today)) {
    const found = plans
      .filter(({ name }) => entry.plan?.some((pattern) => coversPlan(pattern, name)) ?? true)
      .flatMap((plan) =>
        plan.changes.map((change) => ({
          change,
          answer: all(byName(entry, change), byAction(entry, change), byAttribute(entry, change, plan)),
        })),
      )
      .filter(({ answer }) => answer !== "no");
    const limit = entry["more-than"] ?? 0;
    const isOver = found.filter(({ answer }) => answer === "yes").length > limit;
    for (const { change, answer } of found.length > limit ? found : [])
      matches.set(change, [...(matches.get(change) ?? []), { entry, isSure: isOver && answer === "yes" }]);
  }
  return plans.map((plan) => ({
    ...plan,
    changes: plan.changes.map((change) => marked(change, plan.name, matches.get(change) ?? [])),
  }));
}
