import { uniqueBy } from "../common/collections.ts";
import { ANNOTATION } from "../messages/comment.ts";
import { format, type Message } from "../messages/message.ts";
import { losesData } from "../report/findings.ts";
import type { ChangeReport, Location, PlanReport, Report } from "../report/schema.ts";
import { plain } from "./blocks.ts";
import { escapeLine } from "./escape.ts";
import { lossOf } from "./finding.ts";
import { clip } from "./shorten.ts";
import { isInRepository, nameOf, placeOf } from "./view.ts";

/** A note on one line of the source. Its texts are safe to print. */
export interface Annotation {
  readonly level: "error" | "warning" | "notice";
  readonly location: Location;
  readonly title: string;
  readonly message: string;
}

/** The runner cuts a message at 4,096 characters. */
const MAX_MESSAGE_LENGTH = 2000;

type Note = readonly [level: Annotation["level"], location: Location | undefined, title: Message, message: string];

/** As prose. */
export function lossSentence(change: ChangeReport): string {
  const fate = change.action === "update" ? "dropped" : change.action === "replace" ? "replaced" : "lost";
  const loss = lossOf(change);
  return [format(ANNOTATION[fate]({ ...loss, address: nameOf(change) })), ...loss.notes].join(" ");
}

const about = (change: ChangeReport, words = change.reason): string => `${nameOf(change)}: ${plain(words)}`;

/** In order of risk. */
function notesOn({ changes, swallowed }: PlanReport): Note[] {
  const open = changes.filter(({ allowed, approved }) => !allowed && !approved);
  const byAddress = new Map(changes.filter(({ deposed }) => deposed === undefined).map((one) => [one.address, one]));
  const risk = ({ risky, verdict }: ChangeReport): number => Number(risky) + Number(verdict === "spurious");
  const lost = open.filter(losesData).sort((a, b) => risk(b) - risk(a));
  return [
    ...lost.flatMap((change): Note[] => {
      const [level, loss] = [change.blocking ? "error" : "warning", plain(lossSentence(change))] as const;
      const roots = change.rootCauses.flatMap((address) => byAddress.get(address) ?? []);
      return [
        [level, change.location, ANNOTATION[change.risky ? "risky" : "loss"], `${loss} ${plain(change.reason)}`],
        ...roots.map((root): Note => [level, root.location, ANNOTATION.rootCause, `${about(root)} ${loss}`]),
      ];
    }),
    ...open.flatMap((change): Note[] => {
      const summary = (change.weakens ?? []).map((one) => one.summary).join(" ");
      return change.blocking && summary
        ? [["error", change.location, ANNOTATION.weakened, about(change, summary)]]
        : [];
    }),
    ...open
      .filter(({ verdict, rootCauses }) => verdict === "spurious" && rootCauses.length === 0)
      .sort((a, b) => Number(a.action === "update") - Number(b.action === "update"))
      .map((change): Note => [
        change.blocking ? "error" : "notice",
        change.location,
        ANNOTATION.spurious,
        about(change),
      ]),
    ...swallowed.map((one): Note => [
      "notice",
      one.location,
      ANNOTATION.leftOut,
      `${plain(ANNOTATION.unchanged(one))} ${plain(one.reason)}`,
    ]),
  ];
}

/** One annotation for each line that causes a finding, riskiest first. */
export function annotationsOf({ plans }: Report): Annotation[] {
  const levels = ["error", "warning", "notice"];
  const placed = plans
    .flatMap(notesOn)
    .flatMap(([level, location, title, message]) =>
      location && isInRepository(location) && escapeLine(location.file) === location.file
        ? {
            level,
            location,
            title: `plansift: ${plain(title)}`,
            message: clip(escapeLine(message), MAX_MESSAGE_LENGTH),
          }
        : [],
    )
    .sort((a, b) => levels.indexOf(a.level) - levels.indexOf(b.level));
  return uniqueBy(placed, ({ location }) => placeOf(location));
}
