import { APPROVAL } from "../messages/forge.ts";
import { sentences, type Message } from "../messages/message.ts";
import { BY_JOB } from "../report/queries.ts";
import type { Approval } from "./gate.ts";
import type { Wanted } from "./wanted.ts";

/** What the codes of `--approve` approve, by fingerprint, and a note on each that does not count. */
export function givenApprovals(
  codes: readonly string[],
  wanted: Wanted,
): { granted: Map<string, Approval>; notes: Message[] } {
  const named = codes.map((code) => ({ code, changes: wanted.named(code) }));
  const sound = named.flatMap(({ changes }) => changes.filter(({ flaw }) => flaw === undefined));
  const granted = new Map(sound.map(({ fingerprint }) => [fingerprint, { by: BY_JOB }]));
  const notes = named.flatMap(({ code, changes }) => {
    if (changes.length === 0) return APPROVAL.matchesNothing({ code });
    const flaw = changes.find(({ fingerprint }) => !granted.has(fingerprint))?.flaw;
    return flaw ? sentences(APPROVAL.codeRefused({ code }), APPROVAL[flaw]) : [];
  });
  return { granted, notes };
}
