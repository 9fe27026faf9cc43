/** What each kind of stateful object takes with it, by the noun that the catalog and the comment use. */
export const LOSSES: ReadonlyMap<string, string> = new Map([
  ["database", "its data"],
  ["table", "every row in it"],
  ["database index", "every query on it, until it is built again"],
  ["cache", "its data"],
  ["search index", "its documents"],
  ["bucket", "every object in it"],
  ["stored object", "its content"],
  ["storage account", "everything stored in it"],
  ["disk", "its data"],
  ["file system", "every file on it"],
  ["machine", "the data on its disks"],
  ["cluster", "everything that runs or is stored in it"],
  ["namespace", "everything in it"],
  ["queue", "its messages"],
  ["stream", "its records"],
  ["log store", "its history"],
  ["backup", "the data that it could restore"],
  ["key", "everything encrypted or signed with it"],
  ["secret", "its value"],
  ["vault", "the keys and secrets in it"],
  ["certificate authority", "its key, and the trust in what it issued"],
  ["DNS zone", "its records and its delegation"],
  ["address", "the address itself, which cannot be claimed again"],
  ["user directory", "its accounts"],
  ["repository", "everything pushed to it"],
  ["workspace", "everything kept in it"],
  ["data store", "its data"],
]);

/** The noun for something that is known to hold data, but not of what kind. */
export const UNNAMED = "data store";
