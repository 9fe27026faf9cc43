import { unique } from "../common/collections.ts";
import type { Source } from "../configuration/load/module.ts";
import { sentences, type Message } from "../messages/message.ts";
import { REPORT } from "../messages/report.ts";
import type { Plan } from "../plan/plan.ts";
import type { ChangeReport } from "./schema.ts";

/** What a plan leaves out, and what its format could not show. */
export function notesOn({ errored, complete, deferred, invocations, format, uncounted, isTofu }: Plan): Message[] {
  const tool = isTofu ? "tofu" : "terraform";
  const passJson = REPORT.passJson({ plan: `${tool} plan -out=tfplan`, show: `${tool} show -json tfplan > plan.json` });
  return [
    deferred > 0 ? REPORT.deferred({ count: deferred }) : !complete && !errored && REPORT.targeted,
    invocations > 0 && REPORT.invokes({ count: invocations }),
    format !== "json" && sentences(REPORT[format], !uncounted && passJson),
    uncounted === true && REPORT.uncounted,
  ].filter((note) => note !== false);
}

/** Whether the source could have settled something about a change. */
export const needsSource = ({ action, verdict, confidence }: ChangeReport): boolean =>
  action === "replace" || verdict === "spurious" || confidence === "low";

const FILE_FAULTS = { unreadable: REPORT.unreadable, "too-large": REPORT.tooLarge, unparsed: REPORT.unparsed };

/** The source that the plan had to be judged without. */
export function notesOnSource({ isStale, failures }: Source): Message[] {
  const all = [...failures].flatMap(([module, own]) => own.map((failure) => ({ ...failure, module })));
  const notes = Object.entries(FILE_FAULTS).flatMap(([cause, note]) => {
    const files = unique(all.filter((one) => one.cause === cause).map(({ file, module }) => file ?? (module || ".")));
    return files.length > 0 ? note({ files, count: files.length }) : [];
  });
  if (isStale === true && notes.length === 0) return [REPORT.staleSource];
  const modules = all.filter(({ cause, module }) => module !== "" && !(cause in FILE_FAULTS)).map((one) => one.module);
  return modules.length > 0 ? [...notes, REPORT.missingSource({ modules: unique(modules) })] : notes;
}
