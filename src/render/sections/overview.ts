import { groupBy } from "../../common/collections.ts";
import { moduleCalls, parseAddress } from "../../plan/address.ts";
import { number } from "../../messages/prose.ts";
import type { ChangeReport, PlanReport, Report } from "../../report/schema.ts";
import { code, join, line, mark, paragraph, strong, type Cell, type Line, type Plain } from "../blocks.ts";
import { destroysData } from "../cascade.ts";
import { counted, MAX_TOLD_APART } from "../words.ts";

/** From this many changes on, a plan is counted by module too, unless the report has many. */
const LARGE = 20;
const MAX_MODULES = 15;

type Changes = readonly ChangeReport[];

const ALWAYS = ["Create", "Update", "Replace", "Delete"];
const COLUMNS: readonly (readonly [string, (change: ChangeReport) => boolean])[] = [
  ...ALWAYS.map((name) => [name, ({ action }: ChangeReport) => action === name.toLowerCase()] as const),
  ["Import", ({ action, imported }) => action === "import" || imported === true],
  ["Move", ({ previousAddress }) => previousAddress !== undefined],
  ["Forget", ({ action }) => action === "forget"],
  ["Unknown", ({ action }) => action === "unknown"],
  ["Spurious", ({ verdict }) => verdict === "spurious"],
];

function marksOf(changes: Changes): Line[] {
  const losses = changes.filter(destroysData);
  const weakened = changes.flatMap(({ weakens = [] }) => weakens).length;
  const blocks = changes.some(({ blocking }) => blocking);
  return [
    blocks ? line`${mark("danger")} ${strong("blocked")}` : [],
    losses.length > 0 ? join([blocks ? "" : mark("warning"), counted(losses.length, "loss")]) : [],
    weakened > 0 ? line`${mark("warning")} ${counted(weakened, "safeguard")}` : [],
    changes.some(({ access }) => access) ? line`${mark("access")} access` : [],
  ];
}

function troubleOf({ errored, error, complete, checks = [] }: PlanReport): Line[] {
  const failed = line`${mark("danger")} ${strong(error === undefined ? "failed" : "not checked")}`;
  return [
    errored ? failed : complete ? [] : line`${mark("warning")} incomplete`,
    checks.length > 0 ? line`${mark("warning")} ${counted(checks.length, "failed check")}` : [],
  ];
}

function gravity(changes: Changes): number {
  const tests: ((change: ChangeReport) => unknown)[] = [
    ({ blocking }) => blocking,
    destroysData,
    ({ weakens }) => weakens?.length,
    ({ access }) => access,
  ];
  return [...tests.map((test) => changes.some(test)), true].indexOf(true);
}

/** By the module that the root calls, gravest and then largest first. */
function modulesOf(changes: Changes): [Line, Changes][] {
  const callOf = ({ address }: ChangeReport): string | undefined => moduleCalls(parseAddress(address).module)[0]?.name;
  const groups = [...groupBy(changes, callOf)].sort(([, a], [, b]) => gravity(a) - gravity(b) || b.length - a.length);
  const named = groups.slice(0, MAX_MODULES).map(([name, own]): [Line, Changes] => {
    return [line`· ${name === undefined ? "root module" : code(`module.${name}`)}`, own];
  });
  const rest = groups.slice(MAX_MODULES);
  if (rest.length > 0) named.push([line`· ${counted(rest.length, "more module")}`, rest.flatMap(([, own]) => own)]);
  return groups.length > 1 ? named : [];
}

const isQuiet = ({ errored, complete, hasChanges, swallowed, checks = [] }: PlanReport): boolean =>
  !errored && complete && !hasChanges && swallowed.length + checks.length === 0;

/** The totals by action, gravest plan first. Many plans without a change share one line. */
export function overview({ plans }: Report): { blocks: Plain[]; rows: number } {
  const all = plans.flatMap(({ changes }) => changes);
  if (plans.length < 2 && all.length === 0) return { blocks: [], rows: 0 };
  const columns = COLUMNS.filter(([name, test]) => ALWAYS.includes(name) || all.some(test));
  const row = (name: Line, changes: Changes, trouble: Line[] = []): Cell[] => [
    [name],
    ...columns.map(([, test]) => [line`${changes.some(test) ? number(changes.filter(test).length) : ""}`]),
    [join([...trouble, ...marksOf(changes)], " · ")],
  ];
  const quiet = plans.filter(isQuiet);
  const listed = quiet.length > MAX_TOLD_APART ? plans.filter((plan) => !isQuiet(plan)) : plans;
  const rank = (plan: PlanReport): number => (plan.errored ? -1 : gravity(plan.changes) + Number(isQuiet(plan)));
  const rows = listed
    .map((plan) => ({ plan, rank: rank(plan) }))
    .sort((a, b) => a.rank - b.rank)
    .flatMap(({ plan }) => {
      const modules = plan.changes.length >= LARGE && listed.length <= MAX_TOLD_APART ? modulesOf(plan.changes) : [];
      const trouble = isQuiet(plan) ? [line`no changes`] : troubleOf(plan);
      return [row(code(plan.name), plan.changes, trouble), ...modules.map(([name, own]) => row(name, own))];
    });
  const table: Plain = { kind: "table", columns: ["Plan", ...columns.map(([name]) => name), ""], rows, figures: true };
  const rest: Plain[] = [
    paragraph(`No changes in ${counted(quiet.length, "plan")}:`),
    { kind: "names", items: quiet.map(({ name }) => code(name)) },
  ];
  return { blocks: [...(rows.length > 0 ? [table] : []), ...(listed === plans ? [] : rest)], rows: rows.length };
}
