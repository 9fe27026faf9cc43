import { cached } from "../../common/collections.ts";

/** What one program wrote, without the decoration that a CI or Terragrunt adds. */
export interface Channel {
  /** The Terragrunt unit, or whatever else labels each line. Empty if nothing does. */
  readonly label: string;
  readonly lines: string[];
  /** For each line, its number in the file. */
  readonly numbers: number[];
}

/** Colour and cursor codes, the same as `gh run view --log` spells them, and Buildkite's and Jenkins' hidden notes. */
// eslint-disable-next-line no-control-regex
const ESCAPES = /\x1b\[8mha:[\w+/=]*|\x1b\[[\d;?]*[A-Za-z]|\^\[\[[\d;]*m|\x1b_bk;[\w=;]*\x07/g;

const DATE = String.raw`\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d `;
const TIME = String.raw`\[?(?:${DATE})?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?`;
/** `gh run view --log` puts the job and the step first. GitLab adds the stream's number. */
const STAMP = new RegExp(String.raw`^(?:([^\t]{1,300})\t[^\t]{1,300}\t)?\ufeff?${TIME}(?: \d\d[OE][ +]| |$)`);
const LEVEL = /^(STDOUT|STDERR|INFO|WARN|ERROR|DEBUG|TRACE)(?: +|$)/;
/** Terragrunt's `--log-format bare`, and its old releases. */
const BARE_LEVEL = /^(INFO|WARN|ERRO|FATA|DEBU|TRAC)\[\d{4,9}\](?: +|$)/;
const FAILING_LEVEL = /^(?:erro|fata)/i;
/** Terragrunt's `[unit] `, act's `[workflow/job]   | ` and Docker Compose's `service-1  | `. */
const LABEL = /^(?:\[([^\]]{1,500})\](?: {1,9}\|)?|([\w.-]{1,200}) {1,99}\|)(?: |$)/;
const PROGRAM = /^[\w./\\:-]{0,300}(?:terraform|tofu)[\w.-]{0,40}:(?: |$)/;
/** `TG_TF_PATH` may name anything. A custom format may leave the name out, so Terraform's own first words are none. */
const ANY_PROGRAM = /^(?!(?:Plan|Error|Warning|Note):)[^\s"]{1,300}:(?: (?!Refreshing state)|$)/;
/** Terragrunt's `--log-format key-value`, which puts no quotes around a value with spaces. */
const KEY_VALUE = /^time=\S+ level=(\w+) (.{0,1000}? )??msg=/;
const PREFIX = /^prefix=\[?(.+?)\]? (?:[\w-]+=|$)/;
const NO_BREAK_SPACE = "\u00a0";

/** Whether a plan's last line is anywhere in this one. */
export const mentionsCounts = (line: string): boolean => /Plan: \d+ to (?:import|add)\b/.test(line);

/** What is left of a message of Terragrunt's own: that it failed, or that it holds a plan which is not read. */
function ownMessage(level: string, message: string): string {
  if (FAILING_LEVEL.test(level)) return "Error: Terragrunt";
  return mentionsCounts(message) ? `${level} ${message}` : "";
}

/** A line of Terraform's own never starts like any of these, so nothing of a plan is taken for decoration. */
export function undecorate(raw: string): { label: string; line: string } {
  let line = raw.endsWith("\r") ? raw.replace(/\r{1,3}$/, "") : raw;
  if (line.includes("\x1b") || line.includes("^[[")) line = line.replace(ESCAPES, "");
  const labels: string[] = [];
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const found = line.startsWith(" ") ? null : pattern.exec(line);
    if (found) line = line.slice(found[0].length);
    return found;
  };
  // Each layer that passed the line on may have added its own.
  for (let layer = 0; layer < 3; layer++) {
    const length = line.length;
    const job = take(STAMP)?.[1];
    const keyed = take(KEY_VALUE);
    const level = (keyed ?? take(LEVEL) ?? take(BARE_LEVEL))?.[1];
    const prefix = keyed?.[2] === undefined ? undefined : PREFIX.exec(keyed[2])?.[1];
    const [, bracketed, service] = take(LABEL) ?? [];
    labels.push(...[job, prefix, bracketed, service].filter((label) => label !== undefined));
    if (level !== undefined && /^std/i.test(level)) {
      if (!keyed) take(ANY_PROGRAM);
    } else if (level !== undefined && take(PROGRAM) === null) {
      return { label: labels.join("/"), line: ownMessage(level, line) };
    }
    if (line.length === length) break;
  }
  return { label: labels.join("/"), line };
}

/** A copy from a web page has no-break spaces. Terraform escapes its own, except in a heredoc, which it indents. */
function withPlainSpaces(raw: string): { label: string; line: string } {
  if (!raw.includes(NO_BREAK_SPACE)) return undecorate(raw);
  const [{ line }, plain] = [undecorate(raw), undecorate(raw.replaceAll(NO_BREAK_SPACE, " "))];
  return line.startsWith("      ") ? { ...plain, line } : plain;
}

/** Sorts the lines of a log by who wrote them, since Terragrunt's units print at the same time. */
export function channelsOf(lines: readonly string[]): Channel[] {
  const channels = new Map<string, Channel>();
  // What follows the last line break is no line.
  for (const [index, raw] of lines.slice(0, lines.at(-1) === "" ? -1 : undefined).entries()) {
    const { label, line } = withPlainSpaces(raw);
    const channel = cached(channels, label, (): Channel => ({ label, lines: [], numbers: [] }));
    channel.lines.push(line);
    channel.numbers.push(index + 1);
  }
  return [...channels.values()];
}
