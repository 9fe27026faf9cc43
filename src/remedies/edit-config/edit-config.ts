import { byText, groupBy, once, unique } from "../../common/collections.ts";
import { endOf, type Span } from "../../hcl/hcl.ts";
import { hclArgument, hclObject, hclValue, quoted } from "../../hcl/print.ts";
import { isProvenReal } from "../../judge/finding.ts";
import { spanAt } from "../../judge/location.ts";
import type { Lookup } from "../../judge/lookup.ts";
import { mention, say, sentences, type Words } from "../../judge/words.ts";
import { keyValue, parseAddress } from "../../plan/address.ts";
import { dotted, formatPath, startsWith } from "../../plan/path.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { children, equal, isNull, isZero, keyOf, valueAt } from "../../plan/value.ts";
import { code, codeList } from "../../messages/prose.ts";
import { inDocument } from "../../rules/site.ts";
import type { Secrets } from "../../secrets/secrets.ts";
import { advise, attributesOf, type FixCandidate, type CandidateBlock } from "../causes.ts";
import { Prover } from "../proof/proof.ts";
import { UNPROVEN, type Edit, type FindRemedies, type Remedy } from "../remedy.ts";
import { isAttribute } from "./alternatives.ts";
import { argumentOf, holdsSecret, storedAt, type Argument } from "./arguments.ts";
import { StoredWriter } from "./edits.ts";
import { homeOf, isDownloaded, type Home } from "./home.ts";
import { settle, type Checks } from "./settle.ts";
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
  readonly home: Home | undefined;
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
    home: isPassedOn ? homeOf(lookup, module, span) : undefined,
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
  const inPlace = shown.filter(({ home }) => home === undefined);
  const own = [...groupBy(inPlace, ({ resource }) => resource)].flatMap(([resource, all]) => {
    const writer = new StoredWriter(lookup, secrets, resource);
    const isPartial = all.some(({ differs, keyed }) => differs && keyed === undefined);
    const heading: Words = (show) => `Only for ${show.address(resource.address)}:`;
    return all
      .sort((a, b) => Number(a.argument.form !== "value") - Number(b.argument.form !== "value"))
      .map(({ argument, keyed }): Edit => {
        const edit = writer.edit(argument, keyed);
        return isPartial && keyed === undefined ? { ...edit, range: undefined, heading } : edit;
      });
  });
  const elsewhere = shown.flatMap(({ home, resource, argument }): Edit[] => {
    if (home === undefined) return [];
    const { name, span, isRootVariable } = home;
    const text = `${name} = ${hclArgument(storedAt(resource, argument), !isRootVariable)}`;
    if (isRootVariable) return [{ range: undefined, text, heading: "In a .tfvars file:" }];
    const heading = rewrites.length > 1 ? `At ${span.file.path}:${span.line}:` : undefined;
    return [{ range: "expression" in span ? span.range : endOf(span), text, heading }];
  });
  return [...own, ...elsewhere];
}

const listOf = (edits: readonly Rewrite[]): string => codeList(unique(edits.map(({ name }) => name)));

function actionOf(edits: readonly Rewrite[], block: string): string {
  const isDropped = ({ resource, argument, differs }: Rewrite): boolean => {
    const stored = storedAt(resource, argument);
    return !differs && (argument.form === "value" ? isNull(stored) : children(stored).length === 0);
  };
  const [dropped, written] = [edits.filter(isDropped), edits.filter((edit) => !isDropped(edit))];
  const how = written.every(({ argument }) => argument.site.kind === "order" && !inDocument(argument.site))
    ? "in the order that the state has"
    : "as the state has it";
  const actions = [
    ...(written.length > 0 ? [`write ${listOf(written)} ${how}`] : []),
    ...(dropped.length > 0 ? [`leave out ${listOf(dropped)}, which the state lacks`] : []),
  ];
  return `in ${code(block)}, ${actions.join(", and ")}.`;
}

function sourceNote(lookup: Lookup, secrets: Secrets, { name, home, resource, argument, differs }: Rewrite): string[] {
  if (home) return [`${code(name)} comes from ${home.title}, so make the edit there.`];
  const { expressions } = lookup.setting(resource, argument.path);
  const references = unique(expressions.flatMap((one) => one.references)).filter((one) => !secrets.inText(one));
  return references.length === 0 || argument.form !== "value"
    ? []
    : [`${code(name)} now comes from ${codeList(references)}: to keep that, put the value${differs ? "s" : ""} there.`];
}

/** The rewrites that would take a real edit away with them. */
function undoing(all: readonly FixCandidate[], edits: readonly Rewrite[]): Set<Rewrite> {
  const real = all.flatMap(({ outcome }) => outcome.findings.filter(isProvenReal));
  const whole = edits.filter(({ argument }) => argument.form !== "block");
  return new Set(real.flatMap(({ site }) => whole.filter(({ argument }) => startsWith(site.path, argument.path))));
}

function doubtAbout(all: readonly FixCandidate[], rewrites: readonly Rewrite[]): string | undefined {
  const causes = all.flatMap((one) => one.causes);
  if (causes.some(({ verdict, confidence }) => verdict === "real" || confidence === "low")) return UNPROVEN;
  const others = all.flatMap(({ outcome }) =>
    outcome.findings.filter(({ verdict, doubtOnly }) => verdict === "real" && !doubtOnly),
  );
  if (others.some(({ site }) => rewrites.some(({ argument }) => startsWith(site.path, argument.path))))
    return "it would undo a real edit";
  return undefined;
}

function notesOn(all: readonly FixCandidate[], edits: readonly Rewrite[]): Words[] {
  const notes: Words[] = [];
  const note = (about: (edit: Rewrite) => boolean, write: (list: string, first: Rewrite) => Words): void => {
    const some = edits.filter(about);
    if (some[0]) notes.push(write(listOf(some), some[0]));
  };
  note(
    ({ keyed }) => keyed !== undefined,
    (list) => `Its instances store different values of ${list}, so each gets its own.`,
  );
  note(
    ({ differs, keyed }) => differs && keyed === undefined,
    (list, { resource }) =>
      say`Its instances store different values of ${list}: this one is right only for ${mention(resource)}, and each of the others needs its own.`,
  );
  note(
    ({ withheld }) => withheld === "secret",
    (list) =>
      `${list} holds a secret, so it is not shown: read it from \`before\` in the plan's JSON, and keep it out of the repository.`,
  );
  note(
    ({ withheld }) => withheld === "long",
    (list) => `${list} is too long to show: copy it from \`before\` in the plan's JSON.`,
  );
  note(
    ({ resource, argument }) => storedAt(resource, argument) === "" && !isZero(argument.site.after),
    (list) => `If the provider refuses an empty ${list}, leave it out.`,
  );
  const undone = undoing(all, edits);
  note(
    (edit) => undone.has(edit),
    (list) => `This also undoes a real edit of ${list}, so make that again on top of it.`,
  );
  note(
    ({ span, home }) => isDownloaded(home?.span ?? span),
    () => "The block is in a downloaded module, so the edit needs an input of it, or a copy of your own.",
  );
  return notes;
}

const STALE = "the source was edited after the plan was made";

/** The instances that have a cause in an argument. */
const targetsOf = (all: readonly FixCandidate[], { path }: Argument): ResourceChange[] =>
  all.flatMap(({ resource, causes }) => (causes.some(({ site }) => startsWith(site.path, path)) ? resource : []));

function remedyFor(checks: Checks, block: CandidateBlock): Remedy | undefined {
  const { lookup, secrets } = checks;
  const writable = block.all
    .map((one) => ({ ...one, causes: one.causes.filter((cause) => isWritable(lookup, one.resource, cause)) }))
    .filter(({ causes }) => causes.length > 0);
  // An edit reaches every instance of a block, those that do not change too.
  const instances = (lookup.blocks.get(block.address) ?? []).filter(
    ({ deposed, action }) => deposed === undefined && action !== "delete" && action !== "forget",
  );
  const found = argumentsIn(lookup, writable);
  const rewrites = found
    .slice(0, MAX_ARGUMENTS)
    .map(([resource, argument]) => rewriteOf(lookup, secrets, resource, argument, instances));
  const [first] = rewrites;
  if (first === undefined) return undefined;
  const mended = new Set(writable.flatMap(({ causes }) => causes));
  const left = attributesOf(block.all.flatMap(({ causes }) => causes.filter((one) => !mended.has(one))));
  const more = found.length - rewrites.length;
  const settled = rewrites.map((rewrite) => {
    const targets = unique([rewrite.resource, ...targetsOf(writable, rewrite.argument)]);
    return {
      rewrite,
      ...(rewrite.withheld ? {} : settle(checks, targets, rewrite, editsOf(lookup, secrets, [rewrite]))),
    };
  });
  const plain = settled.flatMap(({ rewrite, alternative }) => (alternative ? [] : rewrite));
  const alternatives = settled.flatMap(({ alternative }) => alternative ?? []);
  const isStale = settled.some((one) => one.isStale);
  const obstacle = isStale ? STALE : settled.find((one) => one.obstacle)?.obstacle?.why;
  // The notes on writing a value for each instance do not hold for an edit that keeps the expression.
  const told = settled.map(({ rewrite, alternative }) =>
    alternative ? { ...rewrite, differs: false, keyed: undefined } : rewrite,
  );
  return {
    kind: "edit-config",
    doubt: obstacle ?? doubtAbout(block.all, rewrites),
    obstacle,
    isStale,
    isPartial: left.length > 0 || rewrites.some(({ withheld }) => withheld),
    mends: writable.map(({ resource }) => resource),
    summary: sentences(
      advise([...mended], actionOf(rewrites, block.address)),
      obstacle && `This edit is not safe as it stands, since ${obstacle}.`,
      ...unique([
        ...alternatives.map(({ note }) => note),
        ...plain.flatMap((one) => sourceNote(lookup, secrets, one)),
      ]).slice(0, 3),
      ...notesOn(block.all, told),
      left.length > 0 ? `That is not enough alone: ${codeList(left)} needs another remedy.` : undefined,
      more > 0 ? `The next plan will show ${more} more such edits.` : undefined,
    ),
    edits: [...editsOf(lookup, secrets, plain), ...alternatives.flatMap(({ edits }) => edits)],
    span: settled[0]?.alternative?.span ?? first.home?.span ?? first.span,
  };
}

/** Write the value as the state has it. */
export const editConfig: FindRemedies = (judged, blocks, secrets) => {
  const ailing = new Map(blocks.flatMap(({ all }) => all.map((one) => [one.resource.address, one] as const)));
  const checks = { lookup: judged.lookup, secrets, ailing, prover: once(() => Prover.of(judged)) };
  return blocks.flatMap((block) => remedyFor(checks, block) ?? []);
};
