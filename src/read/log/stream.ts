import * as z from "zod/mini";
import { parseAddress } from "../../plan/address.ts";
import type { Action, ResourceChange } from "../../plan/plan.ts";
import { damagedLog, Draft, tallyOf } from "./draft.ts";
import type { Channel } from "./lines.ts";

/** The output of `plan -json`: one message a line, and no values. */

const count = z.int().check(z.nonnegative());
const resource = z
  .object({ addr: z.string(), resource_type: z.string() })
  .check(z.refine(({ addr, resource_type: type }) => parseAddress(addr).resource.split(".").at(-2) === type));
const change = z.object({
  resource,
  previous_resource: z.optional(resource),
  action: z.string(),
  reason: z.optional(z.string()),
  importing: z.optional(z.unknown()),
});
const envelope = z.looseObject({ type: z.string() });
const message = z.discriminatedUnion("type", [
  z.object({ type: z.literal("version"), terraform: z.optional(z.string()), tofu: z.optional(z.string()) }),
  z.object({ type: z.enum(["planned_change", "resource_drift"]), change }),
  z.object({ type: z.enum(["planned_action_invocation", "refresh_start"]) }),
  z.object({
    type: z.literal("change_summary"),
    changes: z.object({
      add: count,
      change: count,
      remove: count,
      import: z.optional(count),
      forget: z.optional(count),
      operation: z.string(),
    }),
  }),
  z.object({ type: z.literal("outputs"), outputs: z.record(z.string(), z.object({ action: z.optional(z.string()) })) }),
  z.object({
    type: z.literal("diagnostic"),
    diagnostic: z.object({
      address: z.optional(z.string()),
      severity: z.string(),
      summary: z.string(),
      detail: z._default(z.string(), ""),
    }),
  }),
]);
type Message = z.infer<typeof message>;

const READ = new Set<string>([
  ...["version", "planned_change", "resource_drift", "planned_action_invocation", "refresh_start"],
  ...["change_summary", "outputs", "diagnostic"],
]);

const ACTIONS = new Map<string, Action>([
  ...(["create", "read", "update", "replace", "delete"] as const).map((action) => [action, action] as const),
  ...["noop", "move", "import"].map((action) => [action, "no-op"] as const),
  ["remove", "forget"],
]);
const REASONS = new Map([
  ["cannot_update", "replace_because_cannot_update"],
  ["tainted", "replace_because_tainted"],
  ["requested", "replace_by_request"],
  ["replace_triggered_by", "replace_by_triggers"],
]);
const NO_MARKS = { beforeSensitive: false, afterSensitive: false };

export const isStreamLine = (line: string): boolean => /^\{ ?"@(level|message|module|timestamp)"/.test(line);

const logRecord = z.object({
  "@level": z.string(),
  "@message": z.string(),
  "@module": z.optional(z.string()),
  type: z.optional(z.unknown()),
});

/** A whole line of `TF_LOG=json`. A stream's messages have the same form, but a type, and the module `terraform.ui`. */
export function isDebugLine(line: string): boolean {
  if (!line.startsWith('{"@') || /"@module": ?"\w+\.ui"/.test(line)) return false;
  try {
    const { "@module": module, type } = logRecord.parse(JSON.parse(line));
    return module !== undefined || type === undefined;
  } catch {
    return false;
  }
}

function changeOf(raw: z.infer<typeof change>): ResourceChange {
  // OpenTofu has no word for a replacement with `destroy = false`, but still gives its reason.
  const forgetsOld = raw.action === "noop" && REASONS.has(raw.reason ?? "");
  const action = forgetsOld ? "replace" : (ACTIONS.get(raw.action) ?? "unknown");
  return {
    address: raw.resource.addr,
    previousAddress: raw.previous_resource?.addr,
    managed: parseAddress(raw.resource.addr).resource.split(".").length === 2,
    type: raw.resource.resource_type,
    action,
    reason: REASONS.get(raw.reason ?? "") ?? raw.reason,
    importing: raw.action === "import" || raw.importing !== undefined,
    forgetsOld,
    replacePaths: [],
    before: action === "create" ? null : {},
    after: action === "delete" || action === "forget" ? null : {},
    ...NO_MARKS,
  };
}

/** The stream gives no key for a deposed object, which shows only as one more destruction at its address. */
function markDeposed(resources: ResourceChange[]): void {
  const counts = new Map(resources.filter(({ action }) => action !== "delete").map(({ address }) => [address, 1]));
  for (const [index, one] of resources.entries()) {
    if (one.action !== "delete") continue;
    const earlier = counts.get(one.address) ?? 0;
    counts.set(one.address, earlier + 1);
    if (earlier > 0) resources[index] = { ...one, deposed: String(earlier) };
  }
}

/**
 * Terraform does not count the replacement of a tainted resource with `destroy = false`, and streams it as any other.
 * Where only some of the tainted ones are uncounted, nothing shows which, so each is taken to destroy its object.
 */
function countForgotten(draft: Draft): void {
  const { tally, resources, isTofu } = draft;
  if (tally === undefined || isTofu) return;
  const found = tallyOf(resources);
  const uncounted = found.add - tally.add;
  const isTainted = ({ action, reason }: ResourceChange): boolean =>
    action === "replace" && reason === "replace_because_tainted";
  const tainted = resources.filter(isTainted).length;
  if (uncounted <= 0 || uncounted > tainted || uncounted !== found.destroy - tally.destroy) return;
  if (uncounted < tainted) draft.tally = { ...tally, add: found.add, destroy: found.destroy };
  else
    for (const [index, one] of resources.entries()) if (isTainted(one)) resources[index] = { ...one, forgetsOld: true };
}

function take(draft: Draft, read: Message): void {
  switch (read.type) {
    case "version":
      [draft.version, draft.isTofu] = [read.tofu ?? read.terraform ?? "", read.tofu !== undefined];
      break;
    case "planned_change":
    case "resource_drift":
      draft[read.type === "planned_change" ? "resources" : "drift"].push(changeOf(read.change));
      break;
    case "planned_action_invocation":
      draft.invocations++;
      break;
    case "change_summary":
      if (read.changes.operation === "plan") draft.tally = { ...read.changes, destroy: read.changes.remove };
      break;
    case "outputs":
      for (const [name, { action = "noop" }] of Object.entries(read.outputs))
        draft.outputs.push({ name, action: ACTIONS.get(action) ?? "update", before: null, after: null, ...NO_MARKS });
      break;
    case "diagnostic":
      draft.errored ||= read.diagnostic.severity === "error";
      if (read.diagnostic.severity === "warning") draft.warnings.push({ ...read.diagnostic, count: 1 });
      draft.targeted ||= read.diagnostic.summary === "Resource targeting is in effect";
      if (read.diagnostic.summary === "Check block assertion failed")
        draft.checks.push({ address: read.diagnostic.address ?? "check", messages: [] });
      break;
    case "refresh_start":
  }
}

/** Undefined for a message that is not needed. Throws if it is damaged. */
function parseMessage(line: string): Message | undefined {
  const raw = envelope.parse(JSON.parse(line));
  return READ.has(raw.type) ? message.parse(raw) : undefined;
}

function startsAnother(last: Draft, { type }: Message): boolean {
  if (type === "version") return true;
  return last.tally !== undefined && ["planned_change", "resource_drift", "refresh_start"].includes(type);
}

export function readStream({ lines, numbers }: Channel): Draft[] {
  const drafts: Draft[] = [];
  const next = (): Draft => drafts[drafts.push(new Draft("stream")) - 1] as Draft;
  for (const [index, line] of lines.entries()) {
    if (!line.startsWith("{") && !line.includes('"@level":')) continue;
    if (/^(::|##\[)/.test(line)) continue;
    const last = drafts.at(-1);
    try {
      const read = parseMessage(line);
      if (read) take(last === undefined || startsAnother(last, read) ? next() : last, read);
    } catch {
      (last ?? next()).error ??= damagedLog(numbers[index] ?? 1);
    }
  }
  for (const draft of drafts) {
    markDeposed(draft.resources);
    countForgotten(draft);
  }
  return drafts;
}
