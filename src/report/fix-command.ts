import { shellWord } from "../common/shell.ts";
import type { PlanReport } from "./schema.ts";

/** The command that fixes a plan, ready to paste. Where its file is not known, the plan is called `tfplan`. */
export function fixCommandFor(
  { fixCommand = "plansift fix", file = "tfplan" }: Pick<PlanReport, "fixCommand" | "file">,
  options: readonly string[] = [],
): string {
  return [fixCommand, ...[...options, file.startsWith("-") ? `./${file}` : file].map(shellWord)].join(" ");
}
