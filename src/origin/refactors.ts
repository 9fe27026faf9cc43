import type { Evaluation } from "../configuration/evaluate.ts";
import type { Span } from "../hcl/hcl.ts";
import { isMapping, type HclValue } from "../hcl/values/value.ts";
import { sentences, type Message } from "../messages/message.ts";
import { ORIGIN } from "../messages/origin.ts";
import { parseAddress } from "../plan/address.ts";
import { isEmpty, textOf, type Step } from "../plan/value.ts";
import type { Site } from "../rules/site.ts";
import type { EditedLines } from "./edited-lines.ts";
import { unproven, type Evidence } from "./evidence.ts";
import type { Sides, Sources } from "./sides.ts";
import type { Instance } from "./trace.ts";

/** Edits that change a value, although they look meant to leave it as it is. */

/** A rename that is incomplete leaves a value behind, and a default takes its place. */
function ifLeftBehind({ head, base }: Sources): Message | undefined {
  if (base.unread) return ORIGIN.unreadAssignment(base.unread);
  const dropped = head.dropped.find(({ attribute }) => !base.dropped.some((one) => one.attribute === attribute));
  return dropped && ORIGIN.droppedAttribute(dropped);
}

/** A data source that is renamed is no new one. */
export function newLookup({ head, base }: Sources): string | undefined {
  return head.lookups.length > base.lookups.length
    ? head.lookups.find((one) => !base.lookups.includes(one))
    : undefined;
}

/** `span` is the argument itself. */
export function ifReformatted(
  { head, losesLines }: Sources,
  lines: EditedLines,
  span: Span | undefined,
): Message | undefined {
  const own = span && lines.isReformatted(span.file) ? span.file.path : undefined;
  const file = head.reformatted ?? own;
  if (file === undefined || head.edited.length > 0 || losesLines()) return undefined;
  return own === undefined && span && lines.isEdited(span) ? undefined : ORIGIN.onlyWhitespace({ file });
}

/** Whether some workspace or result of a data source could give the stored value. If none can, the edit itself asks for another. */
function mayBeStored(site: Site, attribute: () => HclValue): boolean {
  if (site.documents.length > 0 || isEmpty(site.before)) return false;
  const member = (value: HclValue | undefined, step: Step): HclValue | undefined =>
    value && isMapping(value) ? value.attributes.get(String(step)) : undefined;
  const written = site.path.slice(1).reduce(member, attribute());
  const [around, stored] = [written?.kind === "unknown" ? written.around : undefined, textOf(site.before)];
  if (around === undefined || stored === undefined) return true;
  return stored.startsWith(around.prefix) && stored.slice(around.prefix.length).endsWith(around.suffix);
}

/** Whoever puts a data source or the workspace in place of a value expects it to give that value. */
export function ifNewlyLookedUp(sources: Sources, site: Site, withoutLookups: () => HclValue): Message | undefined {
  const isWorkspaceNew = sources.head.usesWorkspace && !sources.base.usesWorkspace;
  const address = newLookup(sources) ?? (isWorkspaceNew ? "terraform.workspace" : undefined);
  return address !== undefined && mayBeStored(site, withoutLookups) ? ORIGIN.nowLookedUp({ address }) : undefined;
}

/** To move a module's folder changes `path.module`, and nothing else was meant by it. */
export function ifPathMoved({ head, base }: Sides, { resource, atBase }: Instance, site: Site): Message | undefined {
  const pathIn = (side: Evaluation, address: string): string | undefined => {
    const path = side.path(parseAddress(address).module, "module");
    return path.kind === "string" && path.value !== "." ? path.value : undefined;
  };
  const [fresh, old] = [pathIn(head, resource.address), pathIn(base, atBase)];
  if (fresh === undefined || old === undefined || fresh === old) return undefined;
  return textOf(site.before)?.includes(old) && textOf(site.after)?.includes(fresh) ? ORIGIN.pathMoved : undefined;
}

/** A value that is moved into a variable is meant to stay as it is, so a wrong `TF_VAR_` must not pass as the edit. */
export function unlessRefactored(found: Evidence, sources: Sources, otherwise: Message | undefined): Evidence {
  const name = sources.head.outside.find((one) => !sources.base.outside.includes(one));
  if (name !== undefined)
    return unproven({ ...found, summary: sentences(found.summary, ORIGIN.nowSetOutside({ name })) });
  const doubt = ifLeftBehind(sources) ?? otherwise;
  return doubt ? unproven(found, doubt) : found;
}
