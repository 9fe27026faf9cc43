import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { reportPlans } from "../../src/run-plans.ts";
import { teamFacts } from "../../src/settings/config/team.ts";
import { parseSettings } from "../../src/settings/settings.ts";
import { folderWith, recorded } from "./process.ts";

export const fixture = (name, file = "plan.json") => readFileSync(recorded(name, file), "utf8").trimEnd();

/** The plans that a run finds in these files. */
export function plansOf(files, settings = {}) {
  const parsed = parseSettings({ planFiles: Object.keys(files), comment: "never", ...settings }, String);
  return reportPlans(parsed, teamFacts({}), { cwd: folderWith(files), env: {}, log: () => undefined });
}

export const pretty = (json) => JSON.stringify(JSON.parse(json), null, 2);
export const prefixed = (prefix, text) => text.replace(/^/gm, prefix);
export const unit = (name, text) => prefixed(`14:19:25.174 STDOUT [${name}] tofu: `, text);
const escaped = (text) => text.replaceAll("%", "%25").replaceAll("\n", "%0A");

/** What setup-terraform's wrapper prints, up to its version 2. */
export const wrapped = (text, code = 0) =>
  [
    "[command]/opt/terraform-bin show -json tfplan",
    text,
    `::debug::Terraform exited with code ${code}.`,
    `::debug::stdout: ${escaped(text)}%0A`,
    "::debug::stderr: ",
    `::debug::exitcode: ${code}`,
    "",
    `::set-output name=stdout::${escaped(text)}%0A`,
    `::set-output name=exitcode::${code}`,
  ].join("\n");

const WARNING = "╷\n│ Warning: Deprecated attribute\n│ \n│   on main.tf line 3: {\n╵";
const utf16 = (text) => Buffer.from(text, "utf16le");
const crlf = (text) => `${text}\n`.replaceAll("\n", "\r\n");

/** Ways to save one JSON document as text. */
export const TEXT_FORMS = {
  pretty,
  crlf: (json) => crlf(pretty(json)),
  wrapper: (json) => wrapped(json),
  "wrapper, pretty and CRLF": (json) => crlf(wrapped(pretty(json))),
  "wrapper with -detailed-exitcode": (json) => wrapped(json, 2),
  "wrapper with no line break": (json) => `${json}::debug::Terraform exited with code 0.`,
  timestamps: (json) => prefixed("2026-01-02T03:04:05.1234567Z ", `##[group]Run show\n${pretty(json)}\n##[endgroup]`),
  Jenkins: (json) => `[Pipeline] {\n[Pipeline] sh\n+ terraform show -json tfplan\n${json}\n[Pipeline] }`,
  Terragrunt: (json) => `14:19:25.001 INFO   Downloading {source}\n${json}\n14:19:26.001 WARN   Deprecated`,
  "Terragrunt prefixes": (json) => unit("app", pretty(json)),
  "Terragrunt's JSON log": (json) => `{"time":"2026-01-02T03:04:05Z","level":"info","msg":"Downloading"}\n${json}`,
  warnings: (json) => `${WARNING}\n${json}\n${WARNING}\n`,
  "a warning in the middle": (json) => pretty(json).replace("\n", `\n${WARNING}\n`),
  "jq's colours": (json) => pretty(json).replace(/^( *)([{}"].*)$/gm, "$1\x1b[1;39m$2\x1b[0m"),
};

export const FORMS = {
  ...TEXT_FORMS,
  "UTF-8 with a BOM": (json) => `\ufeff${json}`,
  "UTF-16 LE": (json) => utf16(`\ufeff${crlf(json)}`),
  "UTF-16 BE": (json) => utf16(`\ufeff${crlf(json)}`).swap16(),
  "UTF-16 LE without a BOM": utf16,
  "UTF-16 BE without a BOM": (json) => utf16(json).swap16(),
  "UTF-16 LE with a line break of one byte after it": (json) =>
    Buffer.concat([utf16(`\ufeff${json}`), Buffer.from("\n")]),
  gzip: (json) => gzipSync(json),
  "gzip of a wrapper in UTF-16": (json) => gzipSync(utf16(`\ufeff${wrapped(json)}`)),
};
