// Pull requests of any size that update every resource, to measure what their origins cost.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TYPE = "aws_cloudwatch_log_group";
const PER_FILE = 10;
/** A chain of more than 200 locals is not followed to its end. */
const CHAIN = 150;

const range = (length) => Array.from({ length }, (_, index) => index);
const locals = (pairs) => `locals {\n${pairs.map(([name, value]) => `  ${name} = ${value}\n`).join("")}}\n`;

/** A block whose retention is a number or a local, as the source and the plan have it. */
function group(name, days, count) {
  const isRepeated = count !== undefined;
  const lines = isRepeated ? [`count = ${count}`, `name = "${name}-\${count.index}"`] : [`name = "${name}"`];
  const head = { address: `${TYPE}.${name}`, mode: "managed", type: TYPE, name };
  const expressions = {
    name: isRepeated ? { references: ["count.index"] } : { constant_value: name },
    retention_in_days: typeof days === "number" ? { constant_value: days } : { references: [days] },
  };
  const instance = (index) => [{ ...head, address: `${head.address}[${index}]`, index }, `${name}-${index}`];
  return {
    text: `resource "${TYPE}" "${name}" {\n  ${lines.join("\n  ")}\n  retention_in_days = ${days}\n}\n`,
    configured: { ...head, expressions, ...(isRepeated && { count_expression: { constant_value: count } }) },
    instances: isRepeated ? range(count).map(instance) : [[head, name]],
  };
}

function chains(number, length, days) {
  const link = (chain, at) => [`c${chain}_${at}`, at === 0 ? days : `max(local.c${chain}_${at - 1}, 1)`];
  return {
    locals: range(number).flatMap((chain) => range(length).map((at) => link(chain, at))),
    files: [range(number).map((chain) => group(`r${chain}`, `local.c${chain}_${length - 1}`))],
  };
}

/** One file in ten is edited itself. */
function manyFiles(number, days) {
  const groupsOf = (file) =>
    range(PER_FILE).map((at) => group(`r${file}_${at}`, file % 10 === 0 ? days : "local.days"));
  return { locals: [["days", days]], files: range(number).map(groupsOf) };
}

/** `make` gives the locals, and the blocks of each file, for a size and a retention. */
export const PULL_REQUESTS = [
  {
    name: "instances of one block",
    size: 10_000,
    make: (size, days) => ({ locals: [["days", days]], files: [[group("r", "local.days", size)]] }),
  },
  { name: "locals, each with its resource", size: 10_000, make: (size, days) => chains(size, 1, days) },
  { name: "locals in each of 200 chains", size: CHAIN, make: (size, days) => chains(200, size, days) },
  { name: "files of 10 resources", size: 1000, make: manyFiles },
  { name: "files, with edits not yet staged", size: 1000, make: manyFiles, isUnstaged: true },
];

function writeSource(folder, source) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "locals.tf"), locals(source.locals));
  for (const [file, groups] of source.files.entries())
    writeFileSync(join(folder, `f${file}.tf`), groups.map(({ text }) => text).join(""));
}

const [BEFORE, AFTER] = [7, 30];

/** The head and its plan, in a folder with no repository and so with no base. Gives the plan's path. */
export function headAlone(folder, { make }, size) {
  const source = make(size, AFTER);
  writeSource(folder, source);
  const groups = source.files.flat();
  const values = (name, days) => ({ id: name, name, retention_in_days: days });
  const resource_changes = groups
    .flatMap(({ instances }) => instances)
    .map(([head, name]) => ({
      ...head,
      change: { actions: ["update"], before: values(name, BEFORE), after: values(name, AFTER), after_unknown: {} },
    }));
  const configuration = { root_module: { resources: groups.map(({ configured }) => configured) } };
  const plan = { format_version: "1.2", terraform_version: "1.15.5", planned_values: {} };
  writeFileSync(join(folder, "plan.json"), JSON.stringify({ ...plan, resource_changes, configuration }));
  return join(folder, "plan.json");
}

/** The same, on a branch from a repository's `main`. */
export function headOnBase(folder, pullRequest, size) {
  const author = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"];
  const git = (...args) => execFileSync("git", [...author, ...args], { cwd: folder, stdio: "ignore" });
  writeSource(folder, pullRequest.make(size, BEFORE));
  git("init", "--initial-branch", "main");
  git("add", ".");
  git("commit", "--message", "Base");
  git("checkout", "-b", "change");
  const plan = headAlone(folder, pullRequest, size);
  if (!pullRequest.isUnstaged) git("commit", "--all", "--message", "Change");
  return plan;
}
