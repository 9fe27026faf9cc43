import { groupBy } from "../../common/collections.ts";
import { diff } from "../../diff/diff.ts";
import { JUDGE } from "../../messages/judge.ts";
import { parseJsonDocument } from "../../plan/json.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, children, hasUnknown, isEmpty, isList, keyOf, textOf, UNKNOWN } from "../../plan/value.ts";
import type { Maybe, Value } from "../../plan/value.ts";
import { guideFor } from "../../rules/guide.ts";
import { siteOf, type Site } from "../../rules/site.ts";
import { findingAt, type Finding } from "../finding.ts";

/** A policy document that is read during apply is unknown, but the plan holds the arguments that it will be made from. */

const NOT_YET = "(known after apply)";

/** Several unknown elements are numbered, since a policy's list drops its duplicates. */
function known(value: Maybe): Value {
  if (!isList(value)) return value === UNKNOWN ? NOT_YET : (value ?? null);
  let count = 0;
  return value.map((one) => (one === UNKNOWN && ++count > 1 ? `${NOT_YET} ${count}` : known(one)));
}

export const isOpen = (value: Maybe): boolean =>
  isList(value) ? value.some(isOpen) : !!textOf(value)?.startsWith(NOT_YET);

/** A longer list has a new element, whatever the unknown ones turn out to be. */
const grows = ({ before, after }: { before: Maybe; after: Maybe }): boolean =>
  isList(after) && after.length > Math.max(children(before).length, 1);

const present = (members: Record<string, Maybe>): Value =>
  Object.fromEntries(Object.entries(members).flatMap(([key, value]) => (isEmpty(value) ? [] : [[key, known(value)]])));

/** The blocks' lists, joined under the text that each has in one attribute. */
function gathered(blocks: Maybe, key: string, values: (group: Value[]) => Value): Value {
  if (blocks === UNKNOWN) return NOT_YET;
  const groups = groupBy(children(blocks), (block) => textOf(known(child(block, key))) ?? "");
  return Object.fromEntries([...groups].map(([name, group]) => [name, values(group)]));
}

const joined = (name: string) => (group: Value[]) => group.flatMap((block) => known(child(block, name)));

function principals(blocks: Maybe): Value {
  const all = gathered(blocks, "type", joined("identifiers"));
  return child(all, "*") === undefined ? all : "*";
}

function statementOf(block: Value): Value {
  const at = (name: string): Maybe => child(block, name);
  return present({
    Sid: at("sid"),
    Effect: at("effect") ?? "Allow",
    Action: at("actions"),
    NotAction: at("not_actions"),
    Resource: at("resources"),
    NotResource: at("not_resources"),
    Principal: principals(at("principals")),
    NotPrincipal: principals(at("not_principals")),
    Condition: gathered(at("condition"), "test", (group) => gathered(group, "variable", joined("values"))),
  });
}

const bindingOf = (block: Value): Value =>
  present({
    role: child(block, "role"),
    members: child(block, "members"),
    condition: children(child(block, "condition"))[0],
  });

const includedIn = ({ after }: ResourceChange): Maybe[] =>
  ["source_policy_documents", "override_policy_documents", "source_json", "override_json"].flatMap(
    (name) => child(after, name) ?? [],
  );

export function documentOf(reads: readonly ResourceChange[], old: Maybe): Value | undefined {
  const blocks = (name: string): Value[] => reads.flatMap(({ after }) => children(child(after, name)));
  if (reads.every(({ type }) => type === "google_iam_policy")) return { bindings: blocks("binding").map(bindingOf) };
  if (!reads.every(({ type }) => type === "aws_iam_policy_document")) return undefined;
  const included = reads
    .flatMap(includedIn)
    .flatMap((text) => child(parseJsonDocument(textOf(text) ?? ""), "Statement") ?? []);
  // `&{` is how the data source writes a policy variable.
  const own = JSON.parse(JSON.stringify(blocks("statement").map(statementOf)).replaceAll("&{", "${")) as Value[];
  return present({ Version: child(old, "Version"), Id: child(old, "Id"), Statement: [...included, ...own] });
}

/**
 * The real differences between the stored policy and the arguments of `reads`, which are the document and those that
 * it includes. Undefined if they are not policy documents, or if a part that is unknown may hold the only edit.
 */
export function compareWithArguments(site: Site, reads: readonly ResourceChange[]): Finding[] | undefined {
  const [read] = reads;
  const old = typeof site.before === "string" ? parseJsonDocument(site.before) : undefined;
  const document = read && old !== undefined ? documentOf(reads, old) : undefined;
  if (read === undefined || document === undefined) return undefined;
  const hasGaps = reads.some(
    (one) => hasUnknown(includedIn(one) as Value) || child(one.after, "statement") === UNKNOWN,
  );
  const reason = JUDGE.policyDiffers(read);
  const edits = diff(site.before ?? null, keyOf(document), guideFor(site.subject), site.path)
    .filter(({ before, after, parent, kind, path }) => {
      if (kind !== "removed") return !isOpen(after) || grows(isList(after) ? { before, after } : parent);
      return !isOpen(parent.after) && !(hasGaps && path.at(-2) === "Statement");
    })
    .map((difference) => findingAt({ ...siteOf(site.subject, difference), forces: site.forces }))
    .filter(({ verdict }) => verdict === "real")
    .map((finding): Finding => ({ ...finding, confidence: "low", rule: "deferred-policy", reason }));
  return edits.length === 0 && hasGaps ? undefined : edits;
}
