import type { Range, Span } from "../hcl/hcl.ts";
import type { JudgedPlan } from "../judge/judge.ts";
import type { Deferred, Message } from "../messages/message.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Secrets } from "../secrets/secrets.ts";
import type { CandidateBlock } from "./causes.ts";
import type { Proven } from "./edit-config/together.ts";
import type { StoredInstance } from "./repair-state/command.ts";

/** A nested block around an edit. */
export interface EnclosingBlock {
  readonly name: string;
  /** The argument that tells it from its siblings, as HCL. */
  readonly label?: string | undefined;
  readonly hasMore: boolean;
}

/** New text for a range of a file. */
export interface Edit {
  /** Undefined where the source does not show the place, so that a person has to find it. */
  readonly range: Range | undefined;
  /** Whole arguments or blocks, as they would stand at the left margin. Empty for a removal. */
  readonly text: string;
  /** `inline`: the text replaces a part of an expression. `above`: it is blocks, to go before the block that starts there. */
  readonly form?: "inline" | "above";
  /** The summary describes it, so the snippet leaves it out. */
  readonly isInSummary?: boolean;
  /** The rest is for the snippet: a comment above the edit, the blocks around it, and what stands for a removal. */
  readonly heading?: string | Deferred | undefined;
  readonly within?: readonly EnclosingBlock[];
  readonly instead?: string;
}

/** One way to end some changes: edits of the source, or a command. With neither, its summary says what to do. */
export interface Remedy {
  readonly kind:
    | "edit-config"
    | "moved"
    | "repair-state"
    | "provider-version"
    | "ignore-changes"
    | "import-again"
    | "change-outside"
    | "change-module";
  readonly fixes: readonly ResourceChange[];
  readonly summary: Message;
  readonly edits?: readonly Edit[];
  /** Why it is applied only to an address that the user names. Undefined if it is proven. */
  readonly doubt: Message | undefined;
  /** What stopped the proof of its edits. It is its doubt too. */
  readonly obstacle?: Message | undefined;
  /** Set if its edits are proven, so that they can be proven again beside others. */
  readonly proven?: Proven | undefined;
  /** Its edits would overwrite work that came after the plan, so they are never applied. */
  readonly isStale?: boolean;
  /** Its edits leave something for a person to do. */
  readonly isPartial?: boolean;
  /** The module that it edits has a `moved` block for the address already. */
  readonly hasBlock?: boolean;
  /** Its only edit adds `moved` blocks to the root module. */
  readonly joins?: boolean;
  readonly command?: readonly StoredInstance[];
  /** The notes of a release that is newer than the locked one. */
  readonly releaseUrl?: string;
  /** Where to send a reader. */
  readonly span?: Span | undefined;
}

/** Finds the remedies of one kind in a whole plan. None may write a value that `secrets` knows. */
export type FindRemedies = (judged: JudgedPlan, candidates: readonly CandidateBlock[], secrets: Secrets) => Remedy[];

/** Whether `plansift fix` can carry a remedy out. */
export function isApplicable({ command, edits = [], isPartial, isStale, hasBlock }: Remedy): boolean {
  return (
    command !== undefined ||
    (!isPartial && !isStale && !hasBlock && edits.length > 0 && edits.every(({ range }) => range?.file.inRepository))
  );
}

/** The order for a reader. An edit that is not safe comes last, unless it only needs a new plan. */
export function safeFirst(remedies: readonly Remedy[]): Remedy[] {
  const rank = ({ obstacle, isStale }: Remedy): number => Number(obstacle !== undefined && !isStale);
  return remedies.toSorted((a, b) => rank(a) - rank(b));
}
