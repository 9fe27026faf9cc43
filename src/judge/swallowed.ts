import type { Catalog } from "../catalog/catalog.ts";
import { byText } from "../common/collections.ts";
import { constantOf } from "../configuration/resolve.ts";
import { cursorAt, type Cursor } from "../diff/diff.ts";
import type { Span } from "../hcl/hcl.ts";
import { sentences, type Message } from "../messages/message.ts";
import { JUDGE } from "../messages/judge.ts";
import type { Body, Expression } from "../plan/configuration.ts";
import { dotted, formatPath } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { valueAt, type Path } from "../plan/value.ts";
import { isIgnored, spanAt } from "./location.ts";
import type { Lookup } from "./lookup.ts";
import type { Replay } from "./replay/replay.ts";

/** A string that the configuration empties, and the plan leaves as it is. */
export interface Swallowed {
  readonly resource: ResourceChange;
  readonly at: Cursor;
  readonly span: Span | undefined;
  readonly confidence: "high" | "low";
  readonly reason: Message;
}

interface Emptied {
  readonly path: Path;
  readonly isLiteral: boolean;
}

/** Names are often built around a variable that may be empty: `"${var.prefix}db"`. The plan cannot show that. */
const OFTEN_BUILT =
  /^(name|identifier|bucket|id|description|display_name|path|key|.*_prefix|(function|table|cluster)_(name|identifier))$/;

function emptiedIn(lookup: Lookup, body: Body, module: string, path: Path = []): Emptied[] {
  return [...body].flatMap(([name, entry]: [string, Expression | Body[]]) => {
    // With several blocks, the plan's order need not be the configuration's.
    if (Array.isArray(entry))
      return entry.length === 1 && entry[0] ? emptiedIn(lookup, entry[0], module, [...path, name, 0]) : [];
    const isLiteral = entry.constant === "";
    const isEmptied = isLiteral || constantOf(lookup, entry, module) === "";
    return isEmptied ? [{ path: [...path, name], isLiteral }] : [];
  });
}

function keepsText(resource: ResourceChange, path: Path): boolean {
  // Parsing each unchanged instance of a block would be slow, and mostly the attribute is empty or null.
  const member = `"${String(path.at(-1))}":"`;
  if (resource.beforeJson?.replaceAll(`${member}"`, "").includes(member) === false) return false;
  const kept = valueAt(resource.after, path);
  return typeof kept === "string" && kept !== "" && kept === valueAt(resource.before, path);
}

export function findSwallowed(lookup: Lookup, catalog: Catalog, replay: Replay): Swallowed[] {
  if (lookup.plan.configuration === undefined) return [];
  const confirm = (resource: ResourceChange, { path, isLiteral }: Emptied): Swallowed[] => {
    const [at, block] = [cursorAt(resource, path), lookup.block(resource.address)];
    const facts = catalog.at(resource.type, dotted(path), resource.before);
    if (facts.all("default").includes(at.after ?? null) || isIgnored(block, path)) return [];
    const written = isLiteral ? "" : replay.ofResource(resource, { path, before: "", inSet: false })?.value;
    const isSure = written === "";
    if (!isSure && (written !== undefined || OFTEN_BUILT.test(String(path.at(-1))))) return [];
    const fallback = facts.text("default");
    const advice = fallback ? JUDGE.writeDefault({ value: JSON.stringify(fallback) }) : JUDGE.writeValue;
    const reason = sentences(JUDGE.emptyIgnored, !isSure && JUDGE.emptyFromVariable, advice);
    return [{ resource, at, span: block && spanAt(block, path), confidence: isSure ? "high" : "low", reason }];
  };
  const isKept = ({ managed, action }: ResourceChange): boolean =>
    managed && (action === "no-op" || action === "update");
  const found = [...lookup.blocks.values()].flatMap((instances) => {
    const address = instances.find(isKept)?.address;
    if (address === undefined) return [];
    const body = lookup.plannedConfig(address)?.body;
    const emptied = body ? emptiedIn(lookup, body, lookup.parse(address).module) : [];
    return emptied.flatMap((one) =>
      instances.flatMap((resource) =>
        isKept(resource) && keepsText(resource, one.path) ? confirm(resource, one) : [],
      ),
    );
  });
  return found.sort(byText(({ resource, at }) => `${resource.address} ${formatPath(at.path)}`));
}
