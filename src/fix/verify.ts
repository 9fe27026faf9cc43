import { join } from "node:path";
import { InputError } from "../errors.ts";
import type { JudgedChange } from "../judge/judge.ts";
import type { Plan } from "../plan/plan.ts";
import { code, codeList } from "../messages/prose.ts";
import { readDocument } from "../read/item.ts";
import { jsonIn } from "../terraform-cli/output.ts";
import { withPrivateFolder } from "./disk.ts";
import { runTool, type Examined, type Runner } from "./examined.ts";

const MAX_NAMED = 20;

export async function planAgain(plan: Examined, runner: Runner, args: readonly string[]): Promise<Plan> {
  const shown = await withPrivateFolder(async (folder) => {
    await runTool(plan, runner, "plan", ["-input=false", ...args, `-out=${join(folder, "tfplan")}`]);
    return runTool(plan, runner, "show", ["-json", "-no-color", join(folder, "tfplan")]);
  });
  const item = readDocument(jsonIn(shown)?.toString() ?? "");
  if (item === undefined || !("plan" in item))
    throw new InputError(`The new plan of ${code(plan.name)} could not be read. Plan again yourself.`);
  return item.plan;
}

const acting = ({ judged }: Examined): JudgedChange[] =>
  judged.changes.filter(({ resource }) => resource.action !== "no-op");
const keyOf = ({ resource }: JudgedChange): string => `${resource.address} (${resource.action})`;
const destroys = ({ resource, risk }: JudgedChange): boolean =>
  risk.loss !== undefined || resource.action === "delete" || resource.action === "replace";

function named(plan: Examined, changes: readonly JudgedChange[]): string {
  return codeList(
    changes.map(({ resource }) => `${plan.show.address(resource.address)} (${resource.action})`),
    MAX_NAMED,
  );
}

/** Prose on what went away and what remains. Throws an InputError if the new plan destroys what the old one did not. */
export function compared(before: Examined, after: Examined): string[] {
  const [old, fresh] = [acting(before), acting(after)];
  const doomed = new Set(old.filter(destroys).map(({ resource }) => resource.address));
  const more = fresh.filter(
    (one) => destroys(one) && !doomed.has(one.resource.previousAddress ?? "") && !doomed.has(one.resource.address),
  );
  if (more.length > 0)
    throw new InputError(`The new plan of ${code(before.name)} loses more than the old one: ${named(after, more)}.`);
  const remaining = new Set(fresh.map(keyOf));
  const gone = old.filter((one) => !remaining.has(keyOf(one)));
  return [
    `Planned ${code(before.name)} again.`,
    ...(gone.length > 0 ? [`  Gone: ${named(before, gone)}.`] : []),
    fresh.length > 0 ? `  Remaining: ${named(after, fresh)}.` : "  No change remains.",
  ];
}
