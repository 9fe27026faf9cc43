import { groupBy } from "../common/collections.ts";
import type { Lookup } from "../judge/lookup.ts";
import { inModule, moduleCalls, withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { sentences } from "../messages/message.ts";
import { DOUBT, REMEDY } from "../messages/remedies.ts";
import { adviceFor, attributesOf, type CandidateBlock } from "./causes.ts";
import { isDownloaded } from "./edit-config/definition.ts";
import type { Remedy } from "./remedy.ts";

/** The outermost call around a resource whose source is no local path. */
function downloadedCall(lookup: Lookup, { address }: ResourceChange): string | undefined {
  let module = "";
  for (const { name } of moduleCalls(lookup.parse(address).module)) {
    const source = lookup.moduleConfig(module)?.calls.get(name)?.source;
    module = inModule(module, `module.${name}`);
    if (source !== undefined && !/^(\.\.?)?[/\\]|^[A-Za-z]:[/\\]/.test(source)) return module;
  }
  return undefined;
}

function editsDownloaded(lookup: Lookup, { kind, span, edits = [], fixes: [first] }: Remedy): boolean {
  if ((kind !== "edit-config" && kind !== "ignore-changes") || first === undefined) return false;
  if (span === undefined) return downloadedCall(lookup, first) !== undefined;
  return isDownloaded(span) || edits.some(({ range }) => range && isDownloaded({ ...span, file: range.file }));
}

/** `init` would undo an edit of a downloaded module. Such remedies come last, after advice for the module's caller. */
export function outsideDownloaded(
  lookup: Lookup,
  candidates: readonly CandidateBlock[],
  remedies: readonly Remedy[],
): Remedy[] {
  const inside = new Set(remedies.filter((remedy) => editsDownloaded(lookup, remedy)));
  const causesOf = new Map(candidates.flatMap(({ all }) => all).map(({ resource, causes }) => [resource, causes]));
  const stuck = new Set([...inside].flatMap(({ fixes }) => fixes));
  for (const resource of causesOf.keys()) if (isDownloaded(lookup.block(resource.address))) stuck.add(resource);
  const advice = [...groupBy([...stuck], ({ address }) => withoutKeys(address))].map(([address, fixes]): Remedy => {
    const causes = fixes.flatMap((one) => causesOf.get(one) ?? []);
    const call = fixes[0] && downloadedCall(lookup, fixes[0]);
    const names = attributesOf(causes);
    return {
      kind: "change-module",
      doubt: DOUBT.byHand,
      fixes,
      summary: sentences(
        names.length > 0 ? adviceFor(causes).changeModule({ names }) : REMEDY.changeModule,
        REMEDY.downloaded({ block: address, init: `${lookup.source.tool} init` }),
      ),
      span: call === undefined ? undefined : lookup.blockOrCall(call),
    };
  });
  return [...remedies.filter((remedy) => !inside.has(remedy)), ...advice, ...inside];
}
