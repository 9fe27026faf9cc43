import { ORIGIN } from "../messages/origin.ts";
import { parseAddress, typeOf, withoutKeys } from "../plan/address.ts";
import { isIdentical } from "./compare.ts";
import { ifGone } from "./drift.ts";
import { edit, isProvenEdit, unknownOrigin, unproven, type Evidence } from "./evidence.ts";
import { edited, unchanged } from "./explain.ts";
import { presenceIn, type Presence } from "./presence.ts";
import { providerSetting } from "../configuration/providers.ts";
import { ACCOUNT } from "./providers.ts";
import { ifReformatted, newLookup, unlessRefactored } from "./refactors.ts";
import type { Sides } from "./sides.ts";
import type { Instance, Trace } from "./trace.ts";
import { ofGap } from "./values.ts";

/** The origin of a create or a delete, from whether the base and the head have the instance. */

function ofEdit(
  tracer: Trace,
  sides: Sides,
  { resource, atBase }: Instance,
  absent: NonNullable<Presence["absent"]>,
): Evidence {
  const { address, isDeclared } = absent;
  const [block, old] = [sides.planned.block(address), sides.base.block(address)];
  if (!isDeclared)
    return block
      ? edit(ORIGIN.added({ address }), block)
      : edit(old ? ORIGIN.removedFrom({ address, file: old.file.path }) : ORIGIN.removed({ address }));
  const name = [block, old].some((one) => one?.attributes.has("for_each")) ? "for_each" : "count";
  const own = {
    title: { name, within: parseAddress(address).resource },
    span: block?.attributes.get(name) ?? block,
  };
  const from = sides.dependencies(presenceIn(sides.planned, resource.address).from);
  if (resource.action === "create") return edited(tracer.worlds.lines, from, own, parseAddress(resource.address).key);
  const found = edited(tracer.worlds.lines, from, own, "");
  const sources = sides.sourcesOf(from, presenceIn(sides.base, atBase).from);
  const lookup = newLookup(sources);
  const doubt =
    lookup === undefined
      ? ifReformatted(sources, tracer.worlds.lines, own.span)
      : ORIGIN.nowLookedUp({ address: lookup });
  return unlessRefactored(found, sources, doubt);
}

/** Both sides have the instance, or both lack it. */
function ofSame(tracer: Trace, sides: Sides, { resource, atBase }: Instance, planned: Presence): Evidence {
  const dropped = tracer.dropped.about(resource.address);
  if (dropped) return unproven(edit(ORIGIN.blockRemoved({ type: dropped.type, file: dropped.file.path })));
  const added = tracer.added.about(resource.address);
  if (added) return unproven(edit(ORIGIN.blockAdded(added), added));
  const gone = ifGone(tracer.lookup, resource);
  // In another region or account, the provider no longer finds what is there.
  const isOther = (name: string): boolean =>
    !isIdentical(providerSetting(sides.head, resource.address, name), providerSetting(sides.base, atBase, name));
  const moved = gone && ACCOUNT.find(isOther);
  if (moved) return unknownOrigin(ORIGIN.providerMoved({ setting: moved }));
  return gone ?? unchanged(sides.dependencies(planned.from), tracer.base);
}

function compared(tracer: Trace, sides: Sides, instance: Instance): Evidence {
  const { resource, atBase } = instance;
  const isCreated = resource.action === "create";
  const [planned, base] = [presenceIn(sides.planned, resource.address), presenceIn(sides.base, atBase)];
  const from = sides.dependencies(planned.from);
  const head = from.changes.length > 0 ? presenceIn(sides.head, resource.address) : planned;
  if (isCreated ? planned.absent : !planned.absent && planned.doubts.length === 0)
    return unknownOrigin(isCreated ? ORIGIN.planDiffers : ORIGIN.stillDeclared);
  const [lacking, having] = isCreated ? [base, head] : [head, base];
  const { absent } = lacking;
  // What lies inside a module that goes whole need not be known: a downloaded one is no longer at hand.
  const doubt = having.doubts.find(({ depth }) => !isCreated && depth <= (absent?.depth ?? Infinity));
  if (absent && !having.absent && !doubt) return ofEdit(tracer, sides, instance, absent);
  const ids = ({ doubts }: Presence): string => doubts.map(({ id }) => id).join();
  const isSettled = isCreated ? !base.absent && base.doubts.length === 0 : base.absent !== undefined;
  if (isSettled) return ofSame(tracer, sides, instance, planned);
  const [first] = [...base.doubts, ...head.doubts];
  if (first && (ids(base) !== ids(head) || Boolean(base.absent) !== Boolean(head.absent)))
    return ofGap(first.gap, sides);
  // With the stored values of other resources the two sides agree, so a change of one of those may decide it.
  if (from.changes.length === 0) return ofSame(tracer, sides, instance, planned);
  return first ? unproven(tracer.ofUpstream(from)) : tracer.ofUpstream(from);
}

/** What a new `removed` block names in vain, if it may have been meant to keep this resource. Terraform ignores it. */
function missedBy({ added, lookup }: Trace, sides: Sides, address: string): string | undefined {
  const { module } = parseAddress(address);
  const isAlike = (target: string): boolean =>
    parseAddress(target).resource.startsWith("module.") ? module !== "" : typeOf(target) === typeOf(address);
  const exists = (target: string): boolean =>
    sides.base.block(target) !== undefined ||
    lookup.changes.some((one) => `${withoutKeys(one.address)}.`.startsWith(`${target}.`));
  return added.forgottenAround(address).find((target) => isAlike(target) && !exists(target));
}

export function ofInstance(tracer: Trace, sides: Sides, instance: Instance): Evidence {
  const { address } = instance.resource;
  const found = compared(tracer, sides, instance);
  if (isProvenEdit(found)) {
    const missed = instance.resource.action === "delete" ? missedBy(tracer, sides, address) : undefined;
    return missed === undefined ? found : unproven(found, ORIGIN.removedNothing({ address: missed }));
  }
  const { upgrade } = sides.dependencies(presenceIn(sides.planned, address).from);
  return sides.upgrades.around(parseAddress(address).module) ?? upgrade ?? found;
}
