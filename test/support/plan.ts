import { readFileSync } from "node:fs";
import { parseAddress } from "../../src/plan/address.ts";
import { reportPlan } from "../../src/report/report.ts";
import { examine } from "../../src/examine.ts";
import { teamFacts } from "../../src/settings/config/team.ts";
import { loadSource } from "../../src/configuration/load/source.ts";
import { readPlan } from "./read.ts";
import { recorded } from "./process.ts";

/** Stands for an unknown value in the `after` of a change. */
export const UNKNOWN = "<unknown>";

function mapLeaves(value, change) {
  if (Array.isArray(value)) return value.map((inner) => mapLeaves(inner, change));
  if (typeof value !== "object" || value === null) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, mapLeaves(inner, change)]));
}

/** An entry of `resource_changes`. `more` goes into its `change`, apart from the keys that belong beside it. */
export function entry(address, actions, before, after, more = {}) {
  const { action_reason, deposed, previous_address, ...change } = more;
  const names = parseAddress(address).resource.split(".");
  return {
    address,
    mode: names.length === 3 ? "data" : "managed",
    type: names.at(-2),
    ...{ action_reason, deposed, previous_address },
    change: {
      actions,
      before,
      after: mapLeaves(after, (leaf) => (leaf === UNKNOWN ? null : leaf)),
      after_unknown: after === null ? {} : mapLeaves(after, (leaf) => leaf === UNKNOWN),
      ...change,
    },
  };
}

const stepsOf = (path) => path.split(".").map((step) => (/^\d+$/.test(step) ? Number(step) : step));

export const create = (address, after, more) => entry(address, ["create"], null, after, more);
export const destroy = (address, before, more) => entry(address, ["delete"], before, null, more);
export const keep = (address, values, more) => entry(address, ["no-op"], values, values, more);
export const update = (address, before, after, more) => entry(address, ["update"], before, after, more);

/** `paths` are the replace paths, written `disk.0.size`. */
export function replace(address, before, after, paths, more = {}) {
  const forced = { action_reason: "replace_because_cannot_update", replace_paths: paths.map(stepsOf) };
  return entry(address, ["delete", "create"], before, after, { ...forced, ...more });
}

/** An expression with these references, each followed by its prefixes as Terraform lists them. */
export function refs(...references) {
  const withPrefixes = (reference) => {
    const names = reference.split(".");
    const shortest = names[0] === "data" ? 3 : 2;
    return names
      .map((_, cut) => names.slice(0, names.length - cut).join("."))
      .slice(0, Math.max(1, names.length - shortest + 1));
  };
  return { references: references.flatMap(withPrefixes) };
}

export const constant = (value) => ({ constant_value: value });

/** A module's configuration, from each resource's expressions by address. */
export function moduleOf(resources, more = {}) {
  return { resources: Object.entries(resources).map(([address, expressions]) => ({ address, expressions })), ...more };
}

/** `prior_state` with these dependencies, by address. */
export function stateWith(dependencies) {
  const resources = Object.entries(dependencies).map(([address, depends_on]) => ({ address, depends_on }));
  return { values: { root_module: { resources } } };
}

export function planText(changes, { module = undefined, ...more } = {}) {
  const configuration = module && { root_module: module };
  return JSON.stringify({
    format_version: "1.2",
    terraform_version: "1.9.8",
    resource_changes: changes,
    configuration,
    ...more,
  });
}

/** The report on a plan, without its source. */
export function analyse(plan, { name = "plan", team = teamFacts({}), source: known = {} } = {}) {
  const source = { tool: plan.isTofu ? "tofu" : "terraform", modules: new Map(), failures: new Map() };
  return reportPlan(name, examine(plan, { ...source, ...known }, team));
}

export const analyseText = (text, options = {}) => analyse(readPlan(text), { name: "plan", ...options });
export const reportOn = (changes, more = {}, options = {}) => analyseText(planText(changes, more), options);
export const reportOnRecorded = (name) => analyseText(readFileSync(recorded(name), "utf8"));

/** Judges a plan file with the source that can be found for it. `root` is the repository's root. */
export function examineFile(planPath, root, more = {}) {
  const surroundings = { planPath, cwd: root, repositoryRoot: root, ...more };
  const plan = readPlan(readFileSync(planPath, "utf8"));
  return reportPlan("plan", examine(plan, loadSource(plan, surroundings), teamFacts({})));
}

/** `spurious/high`, with `/risky` where it is. */
export const said = ({ verdict, confidence, risky = false }) => `${verdict}/${confidence}${risky ? "/risky" : ""}`;

/** What a report says of each change, by address. */
export const verdicts = (report) => Object.fromEntries(report.changes.map((change) => [change.address, said(change)]));

export const changeAt = (report, address) => report.changes.find((change) => change.address === address);

/** The founding case: a pet whose stored separator is null, where the configuration has "". */
export const spuriousPet = (address = "random_pet.user", id = "calmotter") =>
  replace(address, { id, length: 2, separator: null }, { id: UNKNOWN, length: 2, separator: "" }, ["separator"]);

export const realPet = (address = "random_pet.other", id = "bold-heron") =>
  replace(address, { id, length: 2, separator: "-" }, { id: UNKNOWN, length: 3, separator: "-" }, ["length"]);

/** A database that is replaced because its user name turns unknown. */
export const followingDatabase = (address = "aws_db_instance.orders", username = "calmotter") =>
  replace(address, { id: `id-${address}`, username }, { id: UNKNOWN, username: UNKNOWN }, ["username"]);
