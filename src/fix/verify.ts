import { join } from "node:path";
import { InputError } from "../errors.ts";
import type { JudgedChange } from "../judge/judge.ts";
import type { Plan } from "../plan/plan.ts";
import type { Message } from "../messages/message.ts";
import { FIX, FIX_ERROR } from "../messages/fix.ts";
import { readDocument } from "../read/item.ts";
import { jsonIn } from "../terraform-cli/output.ts";
import { withPrivateFolder } from "./disk.ts";
import { runTool, type Examined, type Runner } from "./examined.ts";

export async function planAgain(plan: Examined, runner: Runner, args: readonly string[]): Promise<Plan> {
  const shown = await withPrivateFolder(async (folder) => {
    await runTool(plan, runner, "plan", ["-input=false", ...args, `-out=${join(folder, "tfplan")}`]);
    return runTool(plan, runner, "show", ["-json", "-no-color", join(folder, "tfplan")]);
  });
  const item = readDocument(jsonIn(shown)?.toString() ?? "");
  if (item === undefined || !("plan" in item)) throw new InputError(FIX_ERROR.unreadablePlan({ plan: plan.name }));
  return item.plan;
}

const acting = ({ judged }: Examined): JudgedChange[] =>
  judged.changes.filter(({ resource }) => resource.action !== "no-op");
const keyOf = ({ resource }: JudgedChange): string => `${resource.address} (${resource.action})`;
const destroys = ({ resource, risk }: JudgedChange): boolean =>
  risk.loss !== undefined || resource.action === "delete" || resource.action === "replace";

const named = ({ show }: Examined, changes: readonly JudgedChange[]): string[] =>
  changes.map(({ resource }) => `${show.address(resource.address)} (${resource.action})`);

/** What went away and what remains. Throws an InputError if the new plan destroys what the old one did not. */
export function compared(before: Examined, after: Examined): Message[] {
  const [old, fresh] = [acting(before), acting(after)];
  const destroyed = new Set(old.filter(destroys).map(({ resource }) => resource.address));
  const more = fresh.filter(
    (one) =>
      destroys(one) && !destroyed.has(one.resource.previousAddress ?? "") && !destroyed.has(one.resource.address),
  );
  if (more.length > 0) throw new InputError(FIX_ERROR.losesMore({ plan: before.name, all: named(after, more) }));
  const remaining = new Set(fresh.map(keyOf));
  const gone = old.filter((one) => !remaining.has(keyOf(one)));
  return [
    FIX.planned({ plan: before.name }),
    ...(gone.length > 0 ? [FIX.gone({ all: named(before, gone) })] : []),
    fresh.length > 0 ? FIX.remaining({ all: named(after, fresh) }) : FIX.noChanges,
  ];
}
