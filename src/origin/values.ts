import { cached } from "../common/collections.ts";
import type { Evaluation } from "../configuration/evaluate.ts";
import { entriesOf, gapIn, isMapping, isSequence, object, provenanceOf, traced, unknown } from "../hcl/values/value.ts";
import type { Gap, HclValue } from "../hcl/values/value.ts";
import type { Finding } from "../judge/finding.ts";
import { isIgnored, spanAt } from "../judge/location.ts";
import { sentences } from "../messages/message.ts";
import { ORIGIN } from "../messages/origin.ts";
import { hasUnknown, isNull, keyOf, textOf } from "../plan/value.ts";
import { placeNamed, type Site, type Subject } from "../rules/site.ts";
import { compare, isIdentical, type Context, type Outcome, type Written } from "./compare.ts";
import { isDataSource, isLocalOnly, queryOf } from "./data-sources.ts";
import { disagreement } from "./disagreement.ts";
import { ifUndone } from "./drift.ts";
import { edit, unevaluated, unknownOrigin, unproven, type Evidence } from "./evidence.ts";
import { edited, unchanged } from "./explain.ts";
import { providerSetting } from "../configuration/providers.ts";
import { LOCATION } from "./providers.ts";
import { ifNewlyLookedUp, ifPathMoved, ifReformatted, unlessRefactored } from "./refactors.ts";
import type { Sides } from "./sides.ts";
import type { Instance, Trace } from "./trace.ts";

/** The origin of one difference, from what the base and the head give for it. */

const COMPUTED = unknownOrigin(ORIGIN.computed);

/** The tags or labels that a provider adds to all its resources. */
function providerDefaults(evaluation: Evaluation, address: string): HclValue {
  const blocks = providerSetting(evaluation, address, "default_tags");
  if (blocks.kind === "null") return providerSetting(evaluation, address, "default_labels");
  const block = (isSequence(blocks) && blocks.elements[0]) || blocks;
  return traced((isMapping(block) && block.attributes.get("tags")) || block, blocks.from, block.from);
}

/** An attribute as the source sets it, with what the provider's configuration adds to it. */
function attributeOf(evaluation: Evaluation, address: string, { path, subject }: Site): HclValue {
  const name = String(path[0]);
  const original = placeNamed(subject, name).facts.text("mirrors");
  const own = evaluation.argument(address, original ?? name);
  if (original === undefined)
    return own.kind === "null" && LOCATION.includes(name) ? providerSetting(evaluation, address, name) : own;
  const layers = [providerDefaults(evaluation, address), own];
  const hidden = layers.find((one) => one.kind === "unknown");
  if (hidden) return unknown(hidden.gap, name, layers);
  return object(layers.flatMap((one) => (isMapping(one) ? entriesOf(one) : [])));
}

const attributes = new WeakMap<Sides, WeakMap<Subject, Map<unknown, (site: Site) => Outcome>>>();

/** Evaluates an attribute, for all the differences in it. */
function comparerFor(
  { lookup }: Trace,
  sides: Sides,
  { resource, atBase }: Instance,
  site: Site,
): (site: Site) => Outcome {
  const planned = attributeOf(sides.planned, resource.address, site);
  const { changes, upgrade } = sides.dependencies(provenanceOf(planned));
  const head = changes.length > 0 ? attributeOf(sides.head, resource.address, site) : planned;
  const written: Written = { planned, head, base: attributeOf(sides.base, atBase, site) };
  const context: Context = {
    subject: site.subject,
    isNew: ({ cause, name = "" }) => cause === "resource" && lookup.resource(name)?.action === "create",
    isUpgraded: (upgrade ?? sides.upgrades.around(lookup.parse(resource.address).module)) !== undefined,
    outcomes: new Map(),
    unapplied: new Map(),
  };
  return (one) => compare(written, one, context);
}

function outcomeOf(tracer: Trace, sides: Sides, instance: Instance, site: Site): Outcome {
  const subjects = cached(attributes, sides, () => new WeakMap<Subject, Map<unknown, (site: Site) => Outcome>>());
  const comparers = cached(subjects, site.subject, () => new Map<unknown, (site: Site) => Outcome>());
  return cached(comparers, site.path[0], () => comparerFor(tracer, sides, instance, site))(site);
}

/** The plan holds what a data source finds with the head's arguments, and not with the base's. */
export function ofGap(gap: Gap, sides: Sides): Evidence {
  const { name: address = "" } = gap;
  const isEdited =
    gap.cause === "resource" &&
    isDataSource(address) &&
    !isIdentical(queryOf(sides.head, address), queryOf(sides.base, address)) &&
    [sides.head, sides.base].every((side) => gapIn(side.body(address))?.cause !== "error");
  if (!isEdited) return unevaluated(gap);
  const what = ORIGIN.dataSourceEdited({ address });
  const span = sides.planned.block(address);
  return isLocalOnly(address)
    ? unproven(edit(what, span))
    : { ...unknownOrigin(sentences(what, ORIGIN.oldResultUnknown)), span };
}

function ofSame(
  tracer: Trace,
  sides: Sides,
  { resource, atBase }: Instance,
  finding: Finding,
  outcome: Outcome,
): Evidence {
  const { site, verdict } = finding;
  const { planned, head, path } = outcome;
  const from = sides.dependencies(provenanceOf(planned));
  if (finding.roots.length > 0) return tracer.ofRoots(finding);
  if (from.changes.length > 0 && (hasUnknown(outcome.after) || !isIdentical(planned, head)))
    return tracer.ofUpstream(from);
  const block = sides.planned.block(resource.address);
  if (isIgnored(sides.base.block(atBase), path) && !isIgnored(block, path))
    return unproven(edit(ORIGIN.noLongerIgnored({ name: String(path[0]) }), block));
  const isComputed = planned.kind === "null" && hasUnknown(outcome.after);
  if (isComputed && !isIdentical(sides.head.body(resource.address), sides.base.body(atBase))) return COMPUTED;
  const mayBeProvider = verdict === "spurious" || isNull(site.after) || planned.kind === "null";
  const gap = gapIn(planned);
  return (
    ifUndone(tracer.lookup, resource, site) ??
    (mayBeProvider ? tracer.providers.of(resource) : undefined) ??
    (gap?.cause === "file" || gap?.cause === "error" ? unevaluated(gap) : unchanged(from, tracer.base))
  );
}

export function ofValue(tracer: Trace, sides: Sides, instance: Instance, finding: Finding): Evidence {
  const { resource } = instance;
  const outcome = outcomeOf(tracer, sides, instance, finding.site);
  const from = sides.dependencies(provenanceOf(outcome.planned));
  if (outcome.kind === "edit") {
    const block = sides.planned.block(resource.address);
    const span = block && spanAt(block, outcome.path);
    // Without its module, so that all calls of a module share the sentence.
    const { resource: within, key } = tracer.lookup.parse(resource.address);
    const value = finding.site.after ?? null;
    // A value that is taken away is on no line, but the instance's key may be.
    const words = `${textOf(value) ?? keyOf(value)} ${key}`;
    const found = edited(tracer.worlds.lines, from, { title: { name: String(outcome.path[0]), within }, span }, words);
    const sources = sides.sourcesOf(from, provenanceOf(outcome.base));
    // A spurious difference blocks whoever asked for it.
    const reformatted = finding.verdict === "real" ? ifReformatted(sources, tracer.worlds.lines, span) : undefined;
    const withoutLookups = (): HclValue => attributeOf(sides.withoutLookups, resource.address, finding.site);
    const doubt =
      reformatted ??
      ifPathMoved(sides, instance, finding.site) ??
      ifNewlyLookedUp(sources, finding.site, withoutLookups);
    return unlessRefactored(found, sources, doubt);
  }
  const found =
    outcome.kind === "same"
      ? ofSame(tracer, sides, instance, finding, outcome)
      : outcome.kind === "gap"
        ? ofGap(outcome.gap, sides)
        : disagreement(outcome, finding.site, tracer.base);
  const upgrade = sides.upgrades.around(tracer.lookup.parse(resource.address).module) ?? from.upgrade;
  // With the new release and the base's inputs it follows another change, which may be an edit.
  return found.kind === "edit" && !found.isUnproven ? found : (upgrade ?? found);
}
