import { InputError } from "./errors.ts";
import { remediesBetween } from "./fix/between-states.ts";
import { fix, type Examined } from "./fix/fix.ts";
import { stateMoves } from "./gate/state-moves.ts";
import type { Plan } from "./plan/plan.ts";
import { FIX_ERROR } from "./messages/fix.ts";
import { RUN } from "./messages/run.ts";
import { repositoryRoot } from "./read/paths.ts";
import { readPlans } from "./read/read.ts";
import { plainProse } from "./render/escape.ts";
import { Redactor } from "./report/redactor.ts";
import { reportPlan } from "./report/report.ts";
import { examine } from "./examine.ts";
import type { Host } from "./host.ts";
import { loadConfig } from "./settings/config/config.ts";
import { teamFacts, type TeamFacts } from "./settings/config/team.ts";
import type { FixSettings } from "./settings/flags.ts";
import { loadSource } from "./configuration/load/source.ts";
import { asPlanned } from "./configuration/load/var-files.ts";
import type { Surroundings } from "./terraform-cli/folders.ts";

export interface FixHost extends Omit<Host, "show"> {
  /** Both write to standard output: one line that is safe to print, and the patch as it is. */
  say(line: string): void;
  print(patch: string): Promise<void>;
}

function examined(
  name: string,
  plan: Plan,
  surroundings: Surroundings,
  team: TeamFacts,
  settings: FixSettings,
): Examined {
  const source = asPlanned(loadSource(plan, surroundings, true), settings, surroundings.cwd);
  const { judged, remedies, secrets, display } = examine(plan, source, team);
  return { name, judged, remedies, secrets: display, show: new Redactor(secrets, plan.format !== "json", display) };
}

/** Adds the remedies for moves between states, which are linked as the gate links them. */
function withStateMoves(plans: readonly Examined[]): readonly Examined[] {
  if (plans.length < 2) return plans;
  const reports = plans.map((one) =>
    reportPlan(one.name, { ...one, display: one.secrets, remedies: [], origins: new Map() }),
  );
  const moves = stateMoves(reports).map(({ links, ...rest }) => ({
    ...rest,
    plan: links[0]?.from.plan.name ?? "",
    addresses: links.map(({ from }) => from.change.address),
  }));
  return plans.map((one) => ({ ...one, remedies: [...remediesBetween(plans, one, moves), ...one.remedies] }));
}

/** read → load source → judge → remedies → fix. Throws an InputError if it fails. */
export async function runFix(settings: FixSettings, host: FixHost): Promise<0 | 1> {
  const team = teamFacts((await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd)) ?? {});
  const plans = new Map<Examined, Surroundings>();
  for await (const input of readPlans({ ...settings, ...host, mayBeNone: false })) {
    if ("error" in input)
      throw input.error instanceof InputError
        ? new InputError(RUN.text({ text: input.inLog(input.error.message, input.name) }))
        : input.error;
    if ("report" in input) throw new InputError(FIX_ERROR.noValues({ plan: input.file }));
    const { name, plan, surroundings } = input;
    const madeFrom = {
      workspace: surroundings.workspace ?? settings.workspace,
      stateVersion: surroundings.stateVersion?.(),
    };
    plans.set({ ...examined(name, plan, surroundings, team, settings), ...madeFrom }, surroundings);
  }
  return fix(withStateMoves([...plans.keys()]), {
    ...settings,
    ...host,
    terraformCommand: settings.terraformCommand,
    report: (prose) => {
      // A dry run keeps standard output for the patch.
      if (settings.dryRun) host.log("info", plainProse(prose));
      else host.say(plainProse(prose));
    },
    // The old plan's copy of the source is out of date by now.
    examine: (plan, old) =>
      examined(
        old.name,
        plan,
        {
          ...host,
          repositoryRoot: host.cwd,
          ...[...plans].find(([{ judged }]) => judged === old.judged)?.[1],
          snapshot: undefined,
        },
        team,
        settings,
      ),
  });
}
