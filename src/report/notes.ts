import { unique } from "../common/collections.ts";
import type { Plan } from "../plan/plan.ts";
import { code, codeList } from "../messages/prose.ts";
import type { Failure } from "../configuration/load/failure.ts";
import type { Source } from "../configuration/load/module.ts";
import type { ChangeReport } from "./schema.ts";

const STALE_SOURCE =
  "The `.tf` files that were found are not the ones that were planned, so the plan was judged without them. Set `working-directory` to the folder in which it was made.";

function notesOnFormat({ format, uncounted, isTofu }: Plan): string[] {
  const tool = isTofu ? "tofu" : "terraform";
  const full = `run \`${tool} plan -out=tfplan\`, then \`${tool} show -json tfplan > plan.json\`, and pass that file.`;
  if (format === "json") return [];
  if (format === "stream") {
    return [
      `It is the stream of \`plan -json\`, which has no values. No change can be shown to be spurious, and an update that destroys data is not seen. For a full plan, ${full}`,
    ];
  }
  const limits =
    'It was read from text, which hides unchanged values, secrets, null against `""`, and where a value comes from. Any value may be a copy of a secret, so few are shown.';
  return uncounted === true
    ? [
        limits,
        "The `show` command of Terraform 0.11 prints no `Plan:` line, so nothing shows that it is whole. The output of `plan` has one.",
      ]
    : [`${limits} For firmer verdicts and more fixes, ${full}`];
}

/** Prose: what a plan leaves out, and what its format could not show. */
export function notesOn(plan: Plan): string[] {
  const { errored, complete, deferred, invocations } = plan;
  const notes: string[] = [];
  if (deferred > 0)
    notes.push(`Terraform put off ${deferred} of its changes to a later plan, so they are not judged here.`);
  else if (!complete && !errored)
    notes.push("It was planned with `-target` or `-exclude`, so other changes may be waiting.");
  if (invocations > 0)
    notes.push(
      `It invokes ${invocations} provider ${invocations === 1 ? "action" : "actions"}, whose effects are not judged here.`,
    );
  return [...notes, ...notesOnFormat(plan)];
}

/** Whether the source could have settled something about a change. */
export const needsSource = ({ action, verdict, confidence }: ChangeReport): boolean =>
  action === "replace" || verdict === "spurious" || confidence === "low";

const FILE_FAULTS: Partial<Record<Failure["cause"], string>> = {
  unreadable: "cannot be read",
  "too-large": "is larger than 8 MiB",
  unparsed: "could not be parsed",
};

/** Prose: the source that the plan had to be judged without. */
export function notesOnSource({ isStale, failures }: Source): string[] {
  const all = [...failures].flatMap(([module, own]) => own.map((failure) => ({ ...failure, module })));
  const files = Object.entries(FILE_FAULTS).flatMap(([cause, fault]) => {
    const names = unique(all.filter((one) => one.cause === cause).map(({ file, module }) => file ?? (module || ".")));
    const which = names.length === 1 ? code(names[0] ?? "") : `Each of ${codeList(names)}`;
    return names.length > 0 ? `${which} ${fault}, so the plan was judged without it.` : [];
  });
  if (isStale === true && files.length === 0) return [STALE_SOURCE];
  const modules = all.filter(({ cause, module }) => module !== "" && !(cause in FILE_FAULTS)).map((one) => one.module);
  const missing = `The source of ${codeList(unique(modules))} is missing or is not what was planned, so the plan was judged without it. Run plansift where the plan was made, after \`init\`.`;
  return [...files, ...(modules.length > 0 ? [missing] : [])];
}
