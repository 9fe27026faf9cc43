import { defineMessages } from "./message.ts";

/** An older saved report is a baseline only while these notes read the same. */
export const LOSS = defineMessages("loss", {
  locked:
    "The apply will fail rather than destroy it, unless its deletion protection is turned off first ({{path:path}} is {{value:value}}).",
  unlocked: "It has no deletion protection ({{path:path}} is {{value:value}}).",
  softLocked: "Its deletion protection may not stop Terraform, which can lift it ({{path:path}} is {{value:value}}).",
  abandoned:
    "The provider should only forget it, and leave it and its data in place ({{path:path}} is {{value:value}}).",
  onlyIfEmpty: "The apply will fail rather than destroy it, unless it is empty ({{path:path}} is {{value:value}}).",
  evenIfFull: "It is deleted even if it is not empty ({{path:path}} is {{value:value}}).",
  snapshot: "A final snapshot is taken first ({{path:path}} is {{value:value}}).",
  noSnapshot: "No final snapshot is taken ({{path:path}} is {{value:value}}).",
  unnamedSnapshot:
    "The apply will fail, because it needs a final snapshot and has no name for one ({{path:path}} is {{value:value}}).",
  backupsKept: "Its backups are kept ({{path:path}} is {{value:value}}).",
  backupsLost: "Its automated backups go with it ({{path:path}} is {{value:value}}).",
  diskKept: "Its boot disk is kept ({{path:path}} is {{value:value}}).",
  diskLost: "Its boot disk goes with it ({{path:path}} is {{value:value}}).",
  recoverable: "It can be recovered for a limited time ({{path:path}} is {{value:value}}).",
  unrecoverable: "It is deleted at once, with no time to recover it ({{path:path}} is {{value:value}}).",
  cancellable: "Its deletion can be cancelled for a limited time ({{path:path}} is {{value:value}}).",
  purged: "The provider may purge it, beyond recovery ({{path:path}} is {{value:value}}).",
  tooLate: "The new value does not apply to the old object.",
  rebuilt: "Terraform calls this an update in place, but the provider has no other way to change {{path}}.",
  mayRebuild:
    "Some updates of this type destroy data, and the stream does not show whether this is one. Pass a binary or JSON plan.",
});

export const WEAKENS = defineMessages("weakens", {
  lock: "Deletion protection is turned off ({{path:path}}).",
  abandon: "A later destroy will delete it, instead of only removing it from the state ({{path:path}}).",
  onlyIfEmpty: "A later destroy will delete it even if it is not empty ({{path:path}}).",
  snapshot: "A later destroy will take no final snapshot ({{path:path}}).",
  keepsBackups: "A later destroy will delete its backups too ({{path:path}}).",
  keepsDisk: "A later destroy will delete its boot disk too ({{path:path}}).",
  recovery: "Deleted data can no longer be recovered ({{path:path}}).",
  purge: "Purge protection is turned off ({{path:path}}).",
  backups: "Backups are turned off ({{path:path}}).",
  versions: "Earlier versions are no longer kept ({{path:path}}).",
  key: "The key is disabled, so what it encrypts cannot be read ({{path:path}}).",

  lockDeleted: "Deleting it removes the protection against deletion.",
  backupsDeleted: "Deleting it stops the backups.",
  versionsDeleted: "Deleting it suspends versioning.",
  replicasDeleted: "Deleting it stops the replication of the data.",
  immutableDeleted: "Deleting it lets protected data be overwritten or deleted.",
  blockDeleted: "Deleting it stops blocking public access.",
  lastInstance: "Deleting it leaves its cluster with no instance.",

  recoveryDays: {
    one: "A deleted {{noun:word}} can be recovered for {{after:value}} day, not {{before:value}}.",
    other: "A deleted {{noun:word}} can be recovered for {{after:value}} days, not {{before:value}}.",
  },
  backupDays: {
    one: "Backups are kept for {{after:value}} day, not {{before:value}}.",
    other: "Backups are kept for {{after:value}} days, not {{before:value}}.",
  },
  logDays: {
    one: "Logs are kept for {{after:value}} day, not {{before:value}}.",
    other: "Logs are kept for {{after:value}} days, not {{before:value}}.",
  },
  expiresInDays: {
    one: "Data is now deleted after {{after:value}} day ({{path:path}}).",
    other: "Data is now deleted after {{after:value}} days ({{path:path}}).",
  },
  shorter: "Data is kept for less time: {{path:path}} goes from {{before:value}} to {{after:value}}.",
  notKept: "Retention is turned off ({{path:path}}).",
  expires: "Data now expires ({{path:path}}).",
  ruleEnabled: "A rule that deletes data is turned on ({{path:path}}).",
  ruleWidened: "An expiry rule now deletes more data ({{path:path}}).",

  port: "Port {{first:value}} is opened to the whole internet.",
  ports: "Ports {{first:value}} to {{last:value}} are opened to the whole internet.",
  allPorts: "All ports are opened to the whole internet.",
  markedPort: "A port is opened to the whole internet ({{path:path}}).",
  publicDatabase: "The database is made public ({{path:path}}).",
  publicBlock: "Public access is not blocked ({{path:path}}).",
  publicGrant: "Access is granted to everyone, with no condition ({{path:path}}).",
});
