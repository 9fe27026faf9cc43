import type { Base } from "../base/base.ts";
import type { Title } from "../configuration/reads.ts";
import type { Span } from "../hcl/hcl.ts";
import { sentences } from "../messages/message.ts";
import { ORIGIN } from "../messages/origin.ts";
import type { Dependencies } from "./dependencies.ts";
import type { EditedLines } from "./edited-lines.ts";
import { edit, unknownOrigin, unproven, type Evidence } from "./evidence.ts";

/** The origin of a value that the base and the head both give. */
export function unchanged({ lookups: [lookup], readFile, outside: [outside] }: Dependencies, { name }: Base): Evidence {
  if (readFile) return unproven(edit(ORIGIN.readFileEdited(readFile)));
  const input = outside ? ORIGIN.setOutside({ name: outside }) : undefined;
  if (lookup !== undefined) {
    const found = ORIGIN.fromDataSource({ address: lookup });
    return { kind: "lookup", summary: sentences(ORIGIN.notEdited, found, input) };
  }
  return input
    ? unknownOrigin(sentences(ORIGIN.notEdited, input))
    : { kind: "pending", summary: ORIGIN.pending({ name }) };
}

/** Names the place that is edited: one that the value comes from, or its own argument. */
export function edited(
  lines: EditedLines,
  from: Dependencies,
  own: { title: Required<Title>; span: Span | undefined },
  value: string,
): Evidence {
  const { title, span } = own;
  const place = lines.choose(span && lines.isEdited(span) ? [...from.edited, { title, span }] : from.edited, value);
  const { name, within } = place?.title ?? title;
  if (place === undefined) return edit(ORIGIN.changedIn(title), span);
  return edit(within === undefined ? ORIGIN.edited({ name }) : ORIGIN.editedIn({ name, within }), place.span);
}
