import { groupBy } from "../common/collections.ts";
import type { Lookup } from "../judge/lookup.ts";
import { inModule, moduleCalls, withoutKeys } from "../plan/address.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { code, codeList } from "../messages/prose.ts";
import { advise, attributesOf, type CandidateBlock } from "./causes.ts";
import { isDownloaded } from "./edit-config/home.ts";
import { BY_HAND, type Remedy } from "./remedy.ts";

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

function editsDownloaded(lookup: Lookup, { kind, span, edits = [], mends: [first] }: Remedy): boolean {
  if ((kind !== "edit-config" && kind !== "ignore-changes") || first === undefined) return false;
  if (span === undefined) return downloadedCall(lookup, first) !== undefined;
  return isDownloaded(span) || edits.some(({ range }) => range && isDownloaded({ ...span, file: range.file }));
}

/** `init` would undo an edit of a downloaded module. Such remedies come last, after advice for the module's caller. */
export function outsideDownloaded(
  lookup: Lookup,
  ailing: readonly CandidateBlock[],
  remedies: readonly Remedy[],
): Remedy[] {
  const inside = new Set(remedies.filter((remedy) => editsDownloaded(lookup, remedy)));
  const causesOf = new Map(ailing.flatMap(({ all }) => all).map(({ resource, causes }) => [resource, causes]));
  const stuck = new Set([...inside].flatMap(({ mends }) => mends));
  for (const resource of causesOf.keys()) if (isDownloaded(lookup.block(resource.address))) stuck.add(resource);
  const advice = [...groupBy([...stuck], ({ address }) => withoutKeys(address))].map(([address, mends]): Remedy => {
    const causes = mends.flatMap((one) => causesOf.get(one) ?? []);
    const call = mends[0] && downloadedCall(lookup, mends[0]);
    const names = causes.length > 0 ? codeList(attributesOf(causes)) : "what forces the replacement";
    return {
      kind: "change-module",
      doubt: BY_HAND,
      mends,
      summary: `${advise(causes, `look for an input or a release of the module that sets or ignores ${names}.`)} ${code(address)} is in a downloaded module, where ${code(`${lookup.source.tool} init`)} can undo an edit. If there is neither, ask the module's authors for one, or use a copy of your own.`,
      span: call === undefined ? undefined : lookup.blockOrCall(call),
    };
  });
  return [...remedies.filter((remedy) => !inside.has(remedy)), ...advice, ...inside];
}
