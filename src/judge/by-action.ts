import type { Message } from "../messages/message.ts";
import { JUDGE } from "../messages/judge.ts";
import { keyValue, splitAddress } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { probablyReal, surelyReal, type Cause } from "./finding.ts";

const REASONS = new Map([
  ["replace_because_tainted", JUDGE.tainted],
  ["replace_by_request", JUDGE.replaceRequested],
  ["delete_because_no_resource_config", JUDGE.noResource],
  ["delete_because_no_module", JUDGE.noModule],
  ["delete_because_wrong_repetition", JUDGE.otherRepetition],
  ["delete_because_count_index", JUDGE.beyondCount],
  ["delete_because_each_key", JUDGE.noKey],
  ["delete_because_enabled_false", JUDGE.disabled],
]);

const real = (reason: Message): Cause => surelyReal("action", reason);

/** Only a `moved` block leads to a key of `for_each`, and Terraform gives another reason where just that key is missing. */
function isMovedToKey({ address, previousAddress = address }: ResourceChange): boolean {
  const old = new Set(splitAddress(previousAddress).map(({ key }) => key));
  return splitAddress(address).some(({ key }) => typeof keyValue(key) === "string" && !old.has(key));
}

/** The verdict on a change that its action or its reason decides, whatever its values. Undefined for any other. */
export function verdictOfAction(resource: ResourceChange): Cause | undefined {
  const { action, reason, deposed, importing } = resource;
  const stated = REASONS.get(reason ?? "");
  switch (action) {
    case "create":
      return real(JUDGE.created);
    case "no-op":
      return real(importing ? JUDGE.imported : JUDGE.moved);
    case "forget":
      return real(JUDGE.forgotten);
    case "unknown":
      return probablyReal("action", JUDGE.unknownAction);
    case "delete":
      if (reason === "delete_because_no_move_target" || (deposed === undefined && isMovedToKey(resource)))
        return probablyReal("action", JUDGE.noMoveTarget);
      return real(deposed === undefined ? (stated ?? JUDGE.destroyed) : JUDGE.deposed);
    case "replace":
      return reason?.startsWith("replace_") && stated !== undefined ? real(stated) : undefined;
    default:
      return undefined;
  }
}
