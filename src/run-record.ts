import { loadSource } from "./configuration/load/source.ts";
import { asPlanned } from "./configuration/load/var-files.ts";
import { InputError } from "./errors.ts";
import { judgePlan } from "./examine.ts";
import { VERSION, type History } from "./history/format.ts";
import { ownerOf } from "./history/owner.ts";
import { unsettled, whyIncomplete } from "./history/record.ts";
import type { Host } from "./host.ts";
import { RECORD } from "./messages/history.ts";
import { format } from "./messages/message.ts";
import { repositoryRoot } from "./read/paths.ts";
import { readPlans, type Found, type Input, type PlanInput } from "./read/read.ts";
import { plainProse } from "./render/escape.ts";
import { Redactor } from "./report/redactor.ts";
import { loadConfig } from "./settings/config/config.ts";
import { teamFacts } from "./settings/config/team.ts";
import type { Settings } from "./settings/settings.ts";

type RecordHost = Omit<Host, "show">;

async function readOne(file: string, settings: Settings, host: RecordHost): Promise<Found & PlanInput> {
  const inputs: Input[] = [];
  const request = { ...settings, ...host, planFiles: [file], planName: undefined, mayBeNone: false };
  for await (const input of readPlans(request)) inputs.push(input);
  const [input, other] = inputs;
  if (input && "error" in input)
    throw input.error instanceof InputError
      ? new InputError(RECORD.inFile({ file: input.file, why: input.error.reason }))
      : input.error;
  if (!input || other || !("plan" in input) || input.plan.format !== "json")
    throw new InputError(RECORD.notOnePlan({ file }));
  if (input.plan.errored) throw new InputError(RECORD.errored({ file }));
  return input;
}

/** The history as text. Throws an InputError if it fails. */
export async function runRecord(settings: Settings, host: RecordHost): Promise<string> {
  const [first, second, third] = [settings.appliedPlan, ...settings.planFiles];
  if (first === undefined || second === undefined || third !== undefined) throw new InputError(RECORD.twoPlans);
  const team = teamFacts((await loadConfig(settings.configFile, host.cwd, repositoryRoot(host.cwd) ?? host.cwd)) ?? {});
  const [applied, after] = [await readOne(first, settings, host), await readOne(second, settings, host)];
  const { plan, surroundings } = after;
  if (applied.surroundings.planPath === surroundings.planPath) throw new InputError(RECORD.samePlan({ file: second }));
  if (Date.parse(plan.timestamp ?? "") < Date.parse(applied.plan.timestamp ?? ""))
    throw new InputError(RECORD.swapped({ applied: first, after: second }));
  const source = asPlanned(loadSource(plan, surroundings, true), settings, surroundings.cwd);
  const { judged, secrets, display } = judgePlan(plan, source, team);
  // An empty history still takes the place of the last one, which this apply has outdated.
  const flaw = whyIncomplete(applied.plan, plan);
  if (flaw) host.log("warning", plainProse(format(flaw, new Redactor(secrets, false, display))));
  const history: History = {
    version: VERSION,
    ...ownerOf(source, after.name),
    name: settings.planName,
    recordedAt: new Date().toISOString(),
    providers: flaw ? [] : unsettled(applied.plan, judged, display),
  };
  return `${JSON.stringify(history, null, 2)}\n`;
}
