import type { Message } from "../../messages/message.ts";
import { LOSS, WEAKENS } from "../../messages/risk.ts";

/** What is said of a safeguard: `on` and `off` at a destroy, `removed` at an update, `deleted` of its own resource. */
export interface Guard {
  readonly on?: typeof LOSS.locked;
  readonly off?: typeof LOSS.locked;
  readonly removed?: typeof WEAKENS.lock;
  readonly deleted?: Message;
  /** Guards of one group are alternatives, so one sentence speaks for them all. */
  readonly group?: string;
}

const SNAPSHOT = { off: LOSS.noSnapshot, removed: WEAKENS.snapshot, group: "snapshot" };

/** By the names that the catalog uses, in the order of their sentences. */
export const GUARDS: ReadonlyMap<string, Guard> = new Map<string, Guard>([
  ["lock", { on: LOSS.locked, off: LOSS.unlocked, removed: WEAKENS.lock, deleted: WEAKENS.lockDeleted }],
  ["soft-lock", { on: LOSS.softLocked, removed: WEAKENS.lock, group: "lock" }],
  ["abandon", { on: LOSS.abandoned, removed: WEAKENS.abandon }],
  ["only-if-empty", { on: LOSS.onlyIfEmpty, off: LOSS.evenIfFull, removed: WEAKENS.onlyIfEmpty }],
  ["snapshot", { ...SNAPSHOT, on: LOSS.snapshot }],
  ["unnamed-snapshot", { ...SNAPSHOT, on: LOSS.unnamedSnapshot }],
  ["keeps-backups", { on: LOSS.backupsKept, off: LOSS.backupsLost, removed: WEAKENS.keepsBackups }],
  ["keeps-disk", { on: LOSS.diskKept, off: LOSS.diskLost, removed: WEAKENS.keepsDisk }],
  ["recovery", { on: LOSS.recoverable, off: LOSS.unrecoverable, removed: WEAKENS.recovery }],
  ["waiting-period", { on: LOSS.cancellable }],
  ["no-purge", { on: LOSS.recoverable, off: LOSS.purged, removed: WEAKENS.purge }],
  ["undelete", { removed: WEAKENS.recovery }],
  ["backups", { removed: WEAKENS.backups, deleted: WEAKENS.backupsDeleted }],
  ["versions", { removed: WEAKENS.versions, deleted: WEAKENS.versionsDeleted }],
  ["replicas", { deleted: WEAKENS.replicasDeleted }],
  ["immutable", { deleted: WEAKENS.immutableDeleted }],
  ["private", { deleted: WEAKENS.blockDeleted }],
  ["usable", { removed: WEAKENS.key }],
]);
