import type { JudgedChange, JudgedPlan } from "../judge/judge.ts";
import type { Origin } from "../origin/origin.ts";
import type { ResourceChange } from "../plan/plan.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { findCandidates } from "./causes.ts";
import { changeOutside } from "./change-outside.ts";
import { dropDependsOn } from "./depends-on.ts";
import { outsideDownloaded } from "./downloaded.ts";
import { editConfig } from "./edit-config/edit-config.ts";
import { ignoreChanges } from "./ignore-changes.ts";
import { isTransient } from "./misleading-state.ts";
import { importAgain } from "./import-again.ts";
import { moved } from "./moved/moved.ts";
import { providerVersion } from "./provider-version.ts";
import type { FindRemedies, Remedy } from "./remedy.ts";
import { repairState } from "./repair-state/repair-state.ts";
import { useRightArgument } from "./right-argument.ts";

/** The next refresh would undo the repair of a transient value. */
const repairLasting: FindRemedies = (judged, candidates, secrets) => {
  const changes = judged.changes.filter(
    ({ outcome }) => !outcome.findings.some((one) => one.site.forces && isTransient(one)),
  );
  return repairState({ ...judged, changes }, candidates, secrets);
};

/** Best first. */
const KINDS: readonly FindRemedies[] = [
  dropDependsOn,
  useRightArgument,
  editConfig,
  changeOutside,
  moved,
  repairLasting,
  providerVersion,
  importAgain,
  ignoreChanges,
];

/** The others write values, and so need all of them. */
const FOR_TEXT: readonly FindRemedies[] = [
  useRightArgument,
  changeOutside,
  moved,
  providerVersion,
  importAgain,
  ignoreChanges,
];

/** An upgrade ends a change at its cause, so only a proven `moved` block comes before it. */
function upgradesFirst(remedies: readonly Remedy[]): Remedy[] {
  const isMoved = new Set(remedies.flatMap(({ kind, doubt, fixes }) => (kind === "moved" && !doubt ? fixes : [])));
  const leads = ({ releaseUrl, fixes }: Remedy): boolean =>
    releaseUrl !== undefined && !fixes.some((one) => isMoved.has(one));
  return [...remedies.filter(leads), ...remedies.filter((one) => !leads(one))];
}

/** Every remedy for a plan, best kind first. */
export function findRemedies(
  judged: JudgedPlan,
  secrets: Secrets,
  origins: ReadonlyMap<ResourceChange, Origin> = new Map(),
): Remedy[] {
  // An update that the author wrote is not advised to be undone, unless it loses data.
  const isMeant = ({ resource, risk }: JudgedChange): boolean =>
    resource.action === "update" && !risk.loss && origins.get(resource)?.kind === "edit";
  const open = { ...judged, changes: judged.changes.filter((change) => !isMeant(change)) };
  const candidates = findCandidates(open);
  const found = (judged.lookup.plan.format === "json" ? KINDS : FOR_TEXT).flatMap((find) =>
    find(find === providerVersion ? open : judged, candidates, secrets),
  );
  return upgradesFirst(outsideDownloaded(judged.lookup, candidates, found));
}
