import { sentences, type Message } from "../messages/message.ts";
import { ORIGIN } from "../messages/origin.ts";
import type { Span } from "../hcl/hcl.ts";
import type { Gap } from "../hcl/values/value.ts";

/** After an edit, in the order in which they count. */
const OTHER_KINDS = ["module-upgrade", "drift", "provider-upgrade", "unknown", "lookup", "pending"] as const;

export type OriginKind = "edit" | (typeof OTHER_KINDS)[number];

/** What shows who asked for a change, or for one of its values. */
export interface Evidence {
  readonly kind: OriginKind;
  readonly summary: Message;
  readonly span?: Span | undefined;
  /** The values that disagree. They are kept apart, so that changes with one cause have one summary. */
  readonly detail?: Message;
  /** On an edit: it bears on the change, but the values do not show that it asks for it. */
  readonly isUnproven?: boolean;
  /** Why it is unproven. Only a loss needs that said. */
  readonly doubt?: Message | undefined;
}

export const unknownOrigin = (summary: Message): Evidence => ({ kind: "unknown", summary });
export const edit = (summary: Message, span?: Span): Evidence => ({ kind: "edit", summary, span });
export const unproven = (evidence: Evidence, doubt = evidence.doubt): Evidence =>
  evidence.kind === "edit" ? { ...evidence, isUnproven: true, doubt } : evidence;
export const isProvenEdit = ({ kind, isUnproven }: Evidence): boolean => kind === "edit" && !isUnproven;

const firstOther = (all: readonly Evidence[]): Evidence | undefined =>
  OTHER_KINDS.map((kind) => all.find((one) => one.kind === kind)).find(Boolean);

/** For an update, which is the pull request's if any part of it is. */
export function anyEdit(all: readonly Evidence[]): Evidence | undefined {
  return all.find(isProvenEdit) ?? all.find(({ kind }) => kind === "edit") ?? firstOther(all);
}

/** For a change that each of its causes would bring about alone. It is asked for only if they all are. */
export function allEdits(all: readonly Evidence[]): Evidence | undefined {
  const other = firstOther(all);
  if (other === undefined) return all.find(({ isUnproven }) => isUnproven) ?? all[0];
  if (!all.some(isProvenEdit)) return other;
  return {
    ...other,
    summary: sentences(ORIGIN.anotherCause, other.summary),
  };
}

/** For a value that follows some of these, where the plan does not show which. */
export function whichever(all: readonly Evidence[], otherwise: Message): Evidence | undefined {
  const isMixed = all.some(({ kind }) => kind === "edit") && firstOther(all) !== undefined;
  return isMixed ? unknownOrigin(otherwise) : allEdits(all);
}

/** A loss or a weakened safeguard counts as asked for only on proof. */
export function strictly(evidence: Evidence): Evidence {
  if (!evidence.isUnproven) return evidence;
  const summary = sentences(evidence.summary, evidence.doubt ?? ORIGIN.unproven);
  return { kind: "unknown", summary, span: evidence.span };
}

/** Why the base and the head cannot be compared, and what would settle it. */
export function unevaluated({ cause, name = "" }: Gap): Evidence {
  const reasons: Record<Gap["cause"], Message> = {
    function: ORIGIN.gapFunction({ name }),
    syntax: ORIGIN.gapSyntax,
    error: ORIGIN.gapError,
    limit: ORIGIN.gapLimit,
    file: ORIGIN.gapFile,
    variable: ORIGIN.gapVariable({ name: `var.${name}` }),
    resource: ORIGIN.gapResource({ name }),
    module: name === "" ? ORIGIN.gapRoot : ORIGIN.gapModule({ name }),
    workspace: ORIGIN.gapWorkspace,
  };
  return unknownOrigin(reasons[cause]);
}
