import { uniqueBy } from "../common/collections.ts";
import type { ChangeReport, Location, PlanReport, Report } from "../report/schema.ts";
import { merged } from "./blocks.ts";
import { destroysData } from "./cascade.ts";
import { escapeLine, plainProse } from "./escape.ts";
import { isInRepository } from "./place.ts";
import { lossLine } from "./sections/loss-lines.ts";
import { clip } from "./shorten.ts";
import { nameOf } from "./words.ts";

/** A note on one line of the source. Its texts are safe to print. */
export interface Annotation {
  readonly level: "error" | "warning" | "notice";
  readonly location: Location;
  readonly title: string;
  readonly message: string;
}

/** The runner cuts a message at 4,096 characters. */
const MAX_MESSAGE_LENGTH = 2000;

interface Note extends Omit<Annotation, "location"> {
  readonly location: Location | undefined;
  /** Lower is riskier. */
  readonly rank: number;
}

const levelOf = ({ blocking }: ChangeReport): Note["level"] => (blocking ? "error" : "warning");
const lossText = (change: ChangeReport): string =>
  merged(lossLine(change))
    .map(({ text }) => text)
    .join("");

function lossNotes(change: ChangeReport, byAddress: ReadonlyMap<string, ChangeReport>): Note[] {
  const shared = { level: levelOf(change), rank: change.risky ? (change.verdict === "spurious" ? 0 : 1) : 2 };
  const title = change.risky ? "Data would be lost without a proven real cause" : "Data would be lost";
  const roots = change.rootCauses.flatMap((address) => byAddress.get(address) ?? []);
  return [
    { ...shared, location: change.location, title, message: `${lossText(change)} ${plainProse(change.reason)}` },
    ...roots.map((root) => ({
      ...shared,
      location: root.location,
      title: "The root cause of a loss of data",
      message: `${nameOf(root)}: ${plainProse(root.reason)} Because of it, ${lossText(change)}`,
    })),
  ];
}

function weakeningNotes(change: ChangeReport): Note[] {
  const { weakens = [], location } = change;
  if (weakens.length === 0) return [];
  const message = `${nameOf(change)}: ${weakens.map(({ summary }) => plainProse(summary)).join(" ")}`;
  return [{ level: "error", rank: 3, location, title: "A safeguard would be weakened", message }];
}

function notesOn({ changes, swallowed }: PlanReport): Note[] {
  const open = changes.filter(({ allowed, approved }) => !allowed && !approved);
  const byAddress = new Map(changes.filter(({ deposed }) => deposed === undefined).map((one) => [one.address, one]));
  const isOwnCause = ({ verdict, rootCauses }: ChangeReport): boolean =>
    verdict === "spurious" && rootCauses.length === 0;
  return [
    ...open.filter(destroysData).flatMap((change) => lossNotes(change, byAddress)),
    ...open.flatMap((change) => (change.blocking ? weakeningNotes(change) : [])),
    ...open.filter(isOwnCause).map((change): Note => ({
      level: change.blocking ? "error" : "notice",
      rank: change.action === "update" ? 4 : 3,
      location: change.location,
      title: "A change that nobody asked for",
      message: `${nameOf(change)} (${change.action}): ${plainProse(change.reason)}`,
    })),
    ...swallowed.map(({ address, path, reason, location }): Note => ({
      level: "notice",
      rank: 5,
      location,
      title: "An edit that the plan leaves out",
      message: `${address}: ${path} does not change. ${plainProse(reason)}`,
    })),
  ];
}

/** One annotation for each line that causes a finding, riskiest first. */
export function annotationsOf({ plans }: Report): Annotation[] {
  const placed = plans
    .flatMap(notesOn)
    .flatMap(({ location, ...note }) => (location && isInRepository(location) ? [{ ...note, location }] : []))
    .sort((a, b) => Number(b.level === "error") - Number(a.level === "error") || a.rank - b.rank);
  return uniqueBy(placed, ({ location }) => `${location.file}:${location.line}`)
    .filter(({ location }) => escapeLine(location.file) === location.file)
    .map(({ level, location, title, message }) => ({
      level,
      location,
      title: `plansift: ${title}`,
      message: clip(escapeLine(message), MAX_MESSAGE_LENGTH),
    }));
}
