import type { Span } from "../hcl/hcl.ts";
import type { Gap } from "../hcl/values/value.ts";
import { mention, say, sentences, type Words } from "../judge/words.ts";
import { code } from "../messages/prose.ts";

/** After an edit, in the order in which they count. */
const OTHER_KINDS = ["module-upgrade", "drift", "provider-upgrade", "unknown", "lookup", "pending"] as const;

export type OriginKind = "edit" | (typeof OTHER_KINDS)[number];

/** What shows who asked for a change, or for one of its values. */
export interface Evidence {
  readonly kind: OriginKind;
  readonly summary: Words;
  readonly span?: Span | undefined;
  /** For the changes that follow this one, where `summary` does not name the resource. */
  readonly downstream?: Words | undefined;
  /** On an edit: it bears on the change, but the values do not show that it asks for it. */
  readonly isUnproven?: boolean;
}

export const unknownOrigin = (summary: Words): Evidence => ({ kind: "unknown", summary });
export const edit = (summary: Words, span?: Span): Evidence => ({ kind: "edit", summary, span });
export const unproven = (evidence: Evidence): Evidence =>
  evidence.kind === "edit" ? { ...evidence, isUnproven: true } : evidence;
export const isProvenEdit = ({ kind, isUnproven }: Evidence): boolean => kind === "edit" && !isUnproven;

export const followed = (evidence: Evidence): Evidence => ({
  ...evidence,
  summary: evidence.downstream ?? evidence.summary,
});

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
    downstream: undefined,
    summary: sentences("This pull request edits one of its causes, but there is another.", other.summary),
  };
}

/** For a value that follows some of these, where the plan does not show which. */
export function whichever(all: readonly Evidence[], otherwise: Words): Evidence | undefined {
  const isMixed = all.some(({ kind }) => kind === "edit") && firstOther(all) !== undefined;
  return isMixed ? unknownOrigin(otherwise) : allEdits(all);
}

/** A loss or a weakened safeguard counts as asked for only on proof. */
export function strictly(evidence: Evidence): Evidence {
  if (!evidence.isUnproven) return evidence;
  const summary = sentences(evidence.summary, "But the values do not show that this edit asks for the change.");
  return { kind: "unknown", summary, span: evidence.span };
}

/** Why the base and the head cannot be compared, and what would settle it. */
export function unevaluated({ cause, name = "" }: Gap): Evidence {
  const reasons: Record<Gap["cause"], Words> = {
    function: `It depends on ${code(name)}, which plansift cannot evaluate here.`,
    syntax: "It depends on an expression that plansift cannot read.",
    error: "It depends on an expression that fails with this plan's variables and state, here or at the base.",
    limit: "It depends on an expression that takes too many steps to evaluate.",
    file: "It depends on a file that plansift cannot read, such as one outside the repository.",
    variable: `The value of ${code(`var.${name}`)} at the base is not known. If a file sets it, name that with \`var-file\`.`,
    resource: say`It depends on a value of ${mention({ address: name })} that the plan does not hold.`,
    module:
      name === ""
        ? "The root module could not be read, here or at the base. Check that it is in the same folder on both sides."
        : say`The source of ${mention({ address: name })} could not be read, here or at the base. If it is downloaded, run \`terraform init\` first.`,
    workspace: "It depends on the workspace, which the plan does not name. Set `workspace`.",
  };
  return unknownOrigin(reasons[cause]);
}
