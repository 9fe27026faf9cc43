import { InputError, reasonOf } from "./errors.ts";
import { withEvent } from "./ci/actions/context.ts";
import { LIBRARY } from "./messages/run.ts";
import { readOptions, type Options } from "./options.ts";
import { render as renderAs } from "./render/render.ts";
import { reportSchema, type Report } from "./report/schema.ts";
import { run } from "./run.ts";
import { FORMATS } from "./settings/settings.ts";

export type { Options } from "./options.ts";
export type {
  ActionReport,
  ChangeReport,
  DifferenceReport,
  DriftReport,
  FailOn,
  Location,
  OutputReport,
  PlanReport,
  RemedyReport,
  Report,
  ValueReport,
} from "./report/schema.ts";

export type Format = (typeof FORMATS)[number];

/**
 * Judges the plans, as the CLI does. A plan that cannot be read is `errored` in the report, which is then `blocked`.
 * It rejects if an option or the config file is wrong.
 */
export async function analyze(options: Options): Promise<Report> {
  const { settings, host } = readOptions(options);
  const { result } = await run(withEvent(settings, host.env), { ...host, show: () => Promise.resolve() });
  if ("report" in result) return result.report;
  // The message of an error that is not ours may quote a plan.
  throw result.error instanceof InputError ? result.error : new InputError(reasonOf(result.error));
}

/** The report as `--format` prints it, without colours. */
export function render(report: Report, format: Format): string {
  if (!FORMATS.includes(format)) throw new InputError(LIBRARY.format({ known: FORMATS.join(", ") }));
  if (!reportSchema.safeParse(report).success) throw new InputError(LIBRARY.notReport);
  const text = renderAs(report, format, { colour: false, sourceUrl: undefined });
  return text.endsWith("\n") ? text : `${text}\n`;
}
