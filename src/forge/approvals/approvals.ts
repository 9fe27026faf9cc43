import { unique } from "../../common/collections.ts";
import type { ApprovalPolicy } from "../../settings/config/schema.ts";
import { InputError } from "../../errors.ts";
import { commandsIn } from "./command.ts";
import type { Approval } from "../../gate/gate.ts";
import type { Named, Wanted } from "../../gate/wanted.ts";
import { approvalCheck, type ApprovalCheck } from "./approvers.ts";
import type { Comment, Dialect, Forge } from "../forge.ts";
import { hasMarker } from "../comment/marker.ts";
import { APPROVAL } from "../../messages/forge.ts";
import { format, sentences, type Message } from "../../messages/message.ts";

export interface Approvals {
  /** By fingerprint. */
  readonly granted: ReadonlyMap<string, Approval>;
  /** Each approval that did not count, of a change that is still blocked. */
  readonly refusals: readonly Message[];
  /** What could not be read. */
  readonly errors: readonly Message[];
  /** The pull requests that were looked at. */
  readonly pulls: readonly number[];
}

/** A blocking change, with the digits by which a comment names it. */
interface Claim extends Named {
  readonly digits: string;
}

interface Refusal {
  readonly by: string;
  readonly why: Message;
  readonly claims: readonly Claim[];
}

interface Tally {
  readonly wanted: Wanted;
  readonly dialect: Dialect;
  readonly pending: Set<string>;
  readonly granted: Map<string, Approval>;
  readonly refused: Refusal[];
}

/** Anyone can comment, so strangers must not be able to fill the report. */
const MAX_REFUSALS = 5;

function claimsOf(named: readonly string[], { wanted, pending }: Tally): Claim[] {
  return unique(named).flatMap((digits) =>
    wanted.named(digits).flatMap((change) => (pending.has(change.fingerprint) ? { ...change, digits } : [])),
  );
}

async function weigh(comment: Comment, prNumber: number, whyRefused: ApprovalCheck, tally: Tally): Promise<void> {
  const { body, author, app } = comment;
  const { pending, granted, refused } = tally;
  const commands = (hasMarker(body) ? [] : commandsIn(body))
    .map((command) => ({ ...command, claims: claimsOf(command.fingerprints, tally) }))
    .filter(({ claims }) => claims.length > 0);
  if (commands.length === 0) return;

  const by = author?.login ?? "ghost";
  const why = await whyRefused(comment, prNumber);
  if (why !== undefined) {
    refused.push({ by, why, claims: commands.flatMap(({ claims }) => claims) });
    return;
  }
  // Parsed only now, since some Markdown is slow to parse and a stranger may have written it.
  const isUnquoted = (await import("./unquoted.ts")).unquotedIn(body);
  const isQuoted = tally.dialect.quotedIn?.(body);
  for (const { offset, claims, reason } of commands) {
    if (!isUnquoted(offset) || isQuoted?.(offset)) {
      refused.push({ by, why: APPROVAL.quoted, claims });
      continue;
    }
    refused.push({ by, why: APPROVAL.ambiguous, claims: claims.filter(({ flaw }) => flaw === "ambiguous") });
    refused.push({ by, why: APPROVAL.outdated, claims: claims.filter(({ flaw }) => flaw === "outdated") });
    const approval = { by, reason, ...(app !== undefined && { app }) };
    for (const { fingerprint, flaw } of claims)
      if (!flaw && pending.delete(fingerprint)) granted.set(fingerprint, approval);
  }
}

function refusalNotes({ refused, pending }: Tally): Message[] {
  const notes = refused.flatMap(({ by, why, claims }) => {
    const blocked = unique(claims.filter(({ fingerprint }) => pending.has(fingerprint)).map(({ digits }) => digits));
    return blocked.length > 0 ? sentences(APPROVAL.refusedBy({ blocked, by }), why) : [];
  });
  const distinct = [...new Map(notes.map((note) => [format(note), note])).values()];
  const more = distinct.length - MAX_REFUSALS;
  return more > 0 ? [...distinct.slice(more), APPROVAL.moreRefused({ count: more })] : distinct;
}

/** Reads the pull requests until each wanted fingerprint has an approval. It never throws. */
export async function readApprovals(
  forge: Forge,
  pullRequests: AsyncIterable<number>,
  wanted: Wanted,
  policy: ApprovalPolicy,
): Promise<Approvals> {
  const tally: Tally = {
    wanted,
    dialect: forge.dialect,
    pending: new Set(wanted.fingerprints),
    granted: new Map(),
    refused: [],
  };
  const pulls: number[] = [];
  const errors: Message[] = [];
  const whyRefused = approvalCheck(forge, policy);
  try {
    for await (const number of pullRequests) {
      if (pulls.includes(number)) continue;
      pulls.push(number);
      try {
        for (const comment of await forge.comments.list(number)) await weigh(comment, number, whyRefused, tally);
      } catch (error) {
        // A missing token is no fault of this pull request.
        if (error instanceof InputError) throw error;
        errors.push(sentences(APPROVAL.unreadOn({ pull: `#${number}` }), forge.whyUnread(error)));
      }
      if (tally.pending.size === 0) return { granted: tally.granted, refusals: [], errors: [], pulls };
    }
  } catch (error) {
    errors.push(sentences(APPROVAL.unread, forge.whyUnread(error)));
  }
  return { granted: tally.granted, refusals: refusalNotes(tally), errors, pulls };
}
