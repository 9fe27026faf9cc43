import { groupBy, uniqueBy } from "../../common/collections.ts";
import { codeList } from "../../messages/prose.ts";
import type { ChangeReport } from "../../report/schema.ts";
import { code, join, line, prose, strong, type Line } from "../blocks.ts";
import { at, type ShowPlace } from "../place.ts";
import { counted, MAX_TOLD_APART, nameOf } from "../words.ts";

export function lossLine(change: ChangeReport, where: Line = []): Line {
  return lossOf(line`${code(nameOf(change))}${where}`, change);
}

function lossOf(name: Line, change: ChangeReport): Line {
  const { noun, contents, notes } = change.loss ?? { noun: "resource", contents: "what it holds", notes: [] };
  const fate = change.action === "replace" ? "destroyed and created again" : "destroyed";
  const sentence =
    change.action === "update"
      ? line`${name} would have ${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun} ${strong("dropped")}, losing ${contents}.`
      : line`${name} would be ${strong(fate)}, losing ${contents}.`;
  return join([sentence, ...notes.map(prose)]);
}

/** The lines of several changes. The instances of one block share theirs. */
export function placesOf(changes: readonly ChangeReport[], place: ShowPlace): Line {
  const all = changes.flatMap(({ location }) => location ?? []);
  const lines = uniqueBy(all, (location) => `${location.file}:${location.line}`);
  const more = lines.length > MAX_TOLD_APART ? "…" : "";
  return lines.length > 0 ? line` at ${join([...lines.slice(0, MAX_TOLD_APART).map(place), more], ", ")}` : [];
}

const MAX_NAMED = 10;

/** Many losses of one kind are one sentence. */
export function lossLines(lost: readonly ChangeReport[], place: ShowPlace): Line[] {
  const kinds = groupBy(lost, ({ action, loss }) => JSON.stringify([action, loss]));
  return [...kinds.values()].flatMap((group) => {
    const [first] = group;
    if (!first || (group.length < 3 && lost.length <= MAX_TOLD_APART) || group.length === 1)
      return group.map((change) => lossLine(change, at(place, change.location)));
    const noun = first.action === "update" ? "resource" : (first.loss?.noun ?? "resource");
    return [
      lossOf(
        line`Each of ${counted(group.length, noun)} (${prose(codeList(group.map(nameOf), MAX_NAMED))}${placesOf(group, place)})`,
        first,
      ),
    ];
  });
}
