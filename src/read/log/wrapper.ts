import { InputError } from "../../errors.ts";
import { INPUT } from "../../messages/input.ts";

/** What the wrappers of setup-terraform and setup-opentofu, and the runner, print around a command's output. */

const EXIT_CODE = /exit(?:ed with)? ?code(?:::|:? )(\d{1,10})/;
/** 2 is how `-detailed-exitcode` says that there are changes. */
const SUCCESSES = ["0", "2"];

export const isWrapperLine = (line: string): boolean => /^(?:::[\w-]{1,20}[: ]|##\[|\[command\])/.test(line);

export const repeatsOutput = (line: string): boolean =>
  /^(?:::debug::|##\[debug\])std(?:out|err):|^::set-output name=std/.test(line);

/** The error for a wrapper's line, or a record of Terragrunt's JSON log, that says that a command failed. */
export function failureIn(line: string, lineNumber: number): InputError | undefined {
  const code = EXIT_CODE.exec(line)?.[1];
  const failed = code === undefined ? /^\{.{0,99}"level":"error"/.test(line) : !SUCCESSES.includes(code);
  if (!failed) return undefined;
  return new InputError(
    code === undefined ? INPUT.commandFailed({ lineNumber }) : INPUT.commandExited({ lineNumber, code }),
  );
}

/** Terragrunt's run summary is on standard output, so it may be the only sign of a unit that printed nothing. */
export const opensSummary = (line: string): boolean => /^\S{1,12} Run Summary\b/.test(line);

/** The error for a line of that summary which counts units that failed, or that did not run because others did. */
export function failedUnitsIn(line: string, lineNumber: number): InputError | undefined {
  if (!/^ {0,3}(?:Failed|Early Exits):? +\(?[1-9]\d*\)?\s*$/.test(line)) return undefined;
  return new InputError(INPUT.unitsFailed({ lineNumber }));
}
