import { byText, groupBy, once, unique, uniqueBy } from "../../common/collections.ts";
import { endOf, type Span } from "../../hcl/hcl.ts";
import { hclArgument, hclObject, hclValue, quoted } from "../../hcl/print.ts";
import { isProvenReal } from "../../judge/finding.ts";
import { spanAt } from "../../judge/location.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { type Deferred, sentences, type Message } from "../../messages/message.ts";
import { DOUBT, EDIT, type ADVICE } from "../../messages/remedies.ts";
import { keyValue, parseAddress } from "../../plan/address.ts";
import { dotted, formatPath, startsWith } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { children, equal, isNull, isZero, keyOf, valueAt } from "../../plan/value.ts";
import { inDocument } from "../../rules/site.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { adviceFor, attributesOf, type FixCandidate, type CandidateBlock } from "../causes.ts";
import { splicesOf } from "../patch.ts";
import { Prover } from "../proof/proof.ts";
import type { Edit, FindRemedies, Remedy } from "../remedy.ts";
import { isAttribute } from "./alternatives.ts";
import { argumentOf, holdsSecret, storedAt, type Argument } from "./arguments.ts";
import { StoredWriter } from "./edits.ts";
import { definitionOf, isDownloaded, type ValueDefinition } from "./definition.ts";
import { bestEdit, type Checks } from "./best-edit.ts";
import { obstacleTogether } from "./together.ts";
import { isWritable } from "./writable.ts";

const MAX_CHARACTERS = 4000;
const MAX_ARGUMENTS = 20;
const MAX_KEYED = 20;

interface Rewrite {
  readonly argument: Argument;
  readonly name: string;
  /** The instance whose stored value is shown. */
  readonly resource: ResourceChange;
  readonly span: Span | undefined;
  readonly differs: boolean;
  /** An expression that gives each instance its own stored value. */
  readonly keyed: string | undefined;
  readonly definition: ValueDefinition | undefined;
  readonly withheld: "secret" | "long" | undefined;
}

function keyedExpression(secrets: Secrets, all: readonly ResourceChange[], argument: Argument): string | undefined {
  if (argument.form !== "value" || argument.path.length > 1 || all.length > MAX_KEYED) return undefined;
  const instances = all.toSorted(byText(({ address }) => address));
  const addresses = instances.map(({ address }) => parseAddress(address));
  const isShown = (one: ResourceChange): boolean =>
    one.before !== null && !secrets.inAddress(one.address) && !holdsSecret(secrets, one, argument);
  if (unique(addresses.map(({ module }) => module)).length > 1 || !instances.every(isShown)) return undefined;
  const keys = addresses.map(({ key }) => keyValue(key));
  const pairs = instances.map(
    (one, index) => [quoted(String(keys[index])), hclValue(storedAt(one, argument))] as const,
  );
  const text = `${hclObject(pairs)}[${typeof keys[0] === "number" ? "count.index" : "each.key"}]`;
  return text.length <= MAX_CHARACTERS ? text : undefined;
}

/** The source's block for a planned one. Blocks may be a set, whose order in the plan is not the source's. */
function spanOfArgument(lookup: Lookup, resource: ResourceChange, { path }: Argument): Span | undefined {
  const block = lookup.block(resource.address);
  const label = path.length > 2 ? valueAt(resource.after, [...path.slice(0, 2), "name"]) : undefined;
  const named = block?.blocks.find(({ type, attributes }) => {
    const written = attributes.get("name")?.expression;
    return type === path[0] && written?.kind === "literal" && written.value === label;
  });
  return named ? spanAt(named, path.slice(2)) : block && spanAt(block, path);
}

function rewriteOf(
  lookup: Lookup,
  secrets: Secrets,
  resource: ResourceChange,
  argument: Argument,
  instances: readonly ResourceChange[],
): Rewrite {
  const stored = storedAt(resource, argument);
  const differs = instances.some((one) => one.before !== null && !equal(storedAt(one, argument), stored));
  const span = spanOfArgument(lookup, resource, argument);
  const isPassedOn = !differs && argument.form === "value" && isAttribute(span);
  const isSecret = !isNull(stored) && holdsSecret(secrets, resource, argument);
  const { module } = lookup.parse(resource.address);
  return {
    argument,
    name: dotted(argument.path),
    resource,
    span,
    differs,
    keyed: differs && !isSecret ? keyedExpression(secrets, instances, argument) : undefined,
    definition: isPassedOn ? definitionOf(lookup, module, span) : undefined,
    withheld: isSecret ? "secret" : keyOf(stored).length > MAX_CHARACTERS ? "long" : undefined,
  };
}

/** One for each argument, from the first instance that has a cause in it. */
function argumentsIn(lookup: Lookup, all: readonly FixCandidate[]): [ResourceChange, Argument][] {
  const found = new Map<string, [ResourceChange, Argument]>();
  for (const { resource, causes } of all) {
    for (const { site } of causes) {
      const argument = argumentOf(lookup.plannedConfig(resource.address), resource, site);
      const key = formatPath(argument.path) + (argument.form === "block" ? site.kind : "");
      if (!found.has(key)) found.set(key, [resource, argument]);
    }
  }
  const rewritten = new Set([...found].flatMap(([key, [, { form }]]) => (form === "blocks" ? key : [])));
  return [...found.values()].filter(
    ([, { path }]) => !path.some((_, length) => rewritten.has(formatPath(path.slice(0, length)))),
  );
}

function editsOf(lookup: Lookup, secrets: Secrets, rewrites: readonly Rewrite[]): Edit[] {
  const shown = rewrites.filter(({ withheld }) => withheld === undefined);
  const inPlace = shown.filter(({ definition }) => definition === undefined);
  const own = [...groupBy(inPlace, ({ resource }) => resource)].flatMap(([resource, all]) => {
    const writer = new StoredWriter(lookup, secrets, resource);
    const isPartial = all.some(({ differs, keyed }) => differs && keyed === undefined);
    const heading: Deferred = (show) => `Only for ${show.address(resource.address)}:`;
    return all
      .sort((a, b) => Number(a.argument.form !== "value") - Number(b.argument.form !== "value"))
      .map(({ argument, keyed }): Edit => {
        const edit = writer.edit(argument, keyed);
        return isPartial && keyed === undefined ? { ...edit, range: undefined, heading } : edit;
      });
  });
  const elsewhere = shown.flatMap(({ definition, resource, argument }): Edit[] => {
    if (definition === undefined) return [];
    const { name, span, kind } = definition;
    const text = `${name} = ${hclArgument(storedAt(resource, argument), kind !== "variable")}`;
    if (kind === "variable") return [{ range: undefined, text, heading: "In a .tfvars file:" }];
    const heading = rewrites.length > 1 ? `At ${span.file.path}:${span.line}:` : undefined;
    return [{ range: "expression" in span ? span.range : endOf(span), text, heading }];
  });
  return [...own, ...elsewhere];
}

const namesOf = (edits: readonly Rewrite[]): string[] => unique(edits.map(({ name }) => name));

function actionOf(advice: typeof ADVICE, edits: readonly Rewrite[], block: string): Message {
  const isDropped = ({ resource, argument, differs }: Rewrite): boolean => {
    const stored = storedAt(resource, argument);
    return !differs && (argument.form === "value" ? isNull(stored) : children(stored).length === 0);
  };
  const [dropped, written] = [edits.filter(isDropped), edits.filter((edit) => !isDropped(edit))];
  const data = { block, names: namesOf(written), removed: namesOf(dropped) };
  if (dropped.length > 0) return (written.length > 0 ? advice.writeAndRemove : advice.remove)(data);
  const isOrder = written.every(({ argument }) => argument.site.kind === "order" && !inDocument(argument.site));
  return (isOrder ? advice.reorder : advice.write)(data);
}

const DEFINED_IN = { variable: EDIT.fromVariable, local: EDIT.fromLocal, input: EDIT.fromInput };

function sourceNote(lookup: Lookup, secrets: Secrets, { name, definition, resource, argument }: Rewrite): Message[] {
  if (definition)
    return [DEFINED_IN[definition.kind]({ argument: name, name: definition.name, call: definition.module })];
  const { expressions } = lookup.setting(resource, argument.path);
  const references = unique(expressions.flatMap((one) => one.references)).filter((one) => !secrets.inText(one));
  return references.length === 0 || argument.form !== "value"
    ? []
    : [EDIT.fromReferences({ argument: name, references })];
}

/** The rewrites that would take a real edit away with them. */
function undoing(all: readonly FixCandidate[], edits: readonly Rewrite[]): Set<Rewrite> {
  const real = all.flatMap(({ outcome }) => outcome.findings.filter(isProvenReal));
  const whole = edits.filter(({ argument }) => argument.form !== "block");
  return new Set(real.flatMap(({ site }) => whole.filter(({ argument }) => startsWith(site.path, argument.path))));
}

function doubtAbout(all: readonly FixCandidate[], rewrites: readonly Rewrite[]): Message | undefined {
  const causes = all.flatMap((one) => one.causes);
  if (causes.some(({ verdict, confidence }) => verdict === "real" || confidence === "low")) return DOUBT.unproven;
  const others = all.flatMap(({ outcome }) =>
    outcome.findings.filter(({ verdict, doubtOnly }) => verdict === "real" && !doubtOnly),
  );
  if (others.some(({ site }) => rewrites.some(({ argument }) => startsWith(site.path, argument.path))))
    return DOUBT.undoesEdit;
  return undefined;
}

function notesOn(all: readonly FixCandidate[], edits: readonly Rewrite[]): Message {
  const note = (write: typeof EDIT.oneInstance, isAbout: (edit: Rewrite) => boolean): Message | undefined => {
    const some = edits.filter(isAbout);
    return some[0] && write({ names: namesOf(some), address: some[0].resource.address });
  };
  const undone = undoing(all, edits);
  return sentences(
    note(EDIT.perInstance, ({ keyed }) => keyed !== undefined),
    note(EDIT.oneInstance, ({ differs, keyed }) => differs && keyed === undefined),
    note(EDIT.secret, ({ withheld }) => withheld === "secret"),
    note(EDIT.tooLong, ({ withheld }) => withheld === "long"),
    note(EDIT.empty, ({ resource, argument }) => storedAt(resource, argument) === "" && !isZero(argument.site.after)),
    note(EDIT.undoesEdit, (edit) => undone.has(edit)),
    edits.some(({ span, definition }) => isDownloaded(definition?.span ?? span)) && EDIT.downloaded,
  );
}

/** The instances that have a cause in an argument. */
const targetsOf = (all: readonly FixCandidate[], { path }: Argument): ResourceChange[] =>
  all.flatMap(({ resource, causes }) => (causes.some(({ site }) => startsWith(site.path, path)) ? resource : []));

function remedyFor(checks: Checks, block: CandidateBlock): Remedy | undefined {
  const { lookup, secrets } = checks;
  const writable = block.all
    .map((one) => ({ ...one, causes: one.causes.filter((cause) => isWritable(lookup, one.resource, cause)) }))
    .filter(({ causes }) => causes.length > 0);
  // An edit affects every instance of a block, those that do not change too.
  const instances = (lookup.blocks.get(block.address) ?? []).filter(
    ({ deposed, action }) => deposed === undefined && action !== "delete" && action !== "forget",
  );
  const found = argumentsIn(lookup, writable);
  const rewrites = found
    .slice(0, MAX_ARGUMENTS)
    .map(([resource, argument]) => rewriteOf(lookup, secrets, resource, argument, instances));
  const [first] = rewrites;
  if (first === undefined) return undefined;
  const fixed = new Set(writable.flatMap(({ causes }) => causes));
  const left = attributesOf(block.all.flatMap(({ causes }) => causes.filter((one) => !fixed.has(one))));
  const more = found.length - rewrites.length;
  const chosen = rewrites.map((rewrite) => {
    const targets = unique([rewrite.resource, ...targetsOf(writable, rewrite.argument)]);
    return {
      rewrite,
      targets,
      ...(rewrite.withheld ? {} : bestEdit(checks, targets, rewrite, editsOf(lookup, secrets, [rewrite]))),
    };
  });
  const plain = chosen.flatMap(({ rewrite, alternative }) => (alternative ? [] : rewrite));
  const alternatives = chosen.flatMap(({ alternative }) => alternative ?? []);
  const isStale = chosen.some((one) => one.isStale);
  const edits = [...editsOf(lookup, secrets, plain), ...alternatives.flatMap((one) => one.edits)];
  const purposes = chosen.flatMap(({ rewrite: { argument, withheld }, targets }) =>
    withheld ? [] : { targets, argument },
  );
  const isWritten = edits.every(({ range }) => range?.file.inRepository);
  const alone = isStale ? DOUBT.stale : chosen.find((one) => one.obstacle)?.obstacle?.why;
  const proven = isWritten && !alone ? { checks, purposes, splices: splicesOf(edits) } : undefined;
  const obstacle = alone ?? (proven && obstacleTogether([proven])?.why);
  // The notes on writing a value for each instance do not hold for an edit that keeps the expression.
  const described = chosen.map(({ rewrite, alternative }) =>
    alternative ? { ...rewrite, differs: false, keyed: undefined } : rewrite,
  );
  const notes = [...alternatives.map(({ note }) => note), ...plain.flatMap((one) => sourceNote(lookup, secrets, one))];
  return {
    kind: "edit-config",
    doubt: obstacle ?? doubtAbout(block.all, rewrites),
    obstacle,
    isStale,
    isPartial: left.length > 0 || rewrites.some(({ withheld }) => withheld),
    fixes: writable.map(({ resource }) => resource),
    summary: sentences(
      actionOf(adviceFor([...fixed]), rewrites, block.address),
      obstacle && sentences(EDIT.unsafe, obstacle),
      ...uniqueBy(notes, (note) => JSON.stringify(note)).slice(0, 3),
      notesOn(block.all, described),
      left.length > 0 && EDIT.notEnough({ names: left }),
      more > 0 && EDIT.more({ count: more }),
    ),
    edits,
    proven: obstacle ? undefined : proven,
    span: chosen[0]?.alternative?.span ?? first.definition?.span ?? first.span,
  };
}

/** Write the value as the state has it. */
export const editConfig: FindRemedies = (judged, blocks, secrets) => {
  const candidates = new Map(blocks.flatMap(({ all }) => all.map((one) => [one.resource.address, one] as const)));
  const checks = { lookup: judged.lookup, secrets, candidates, prover: once(() => Prover.of(judged)) };
  return blocks.flatMap((block) => remedyFor(checks, block) ?? []);
};
