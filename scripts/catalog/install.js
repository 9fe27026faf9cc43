// Installs every provider build that the check reads, for the tests that then run without a network.
import { CURRENT, folderOf, OLDER } from "./providers.js";

for (const [name, version] of Object.entries(CURRENT)) {
  for (const one of [version, ...(OLDER[name] ?? [])]) folderOf(name, one);
}
