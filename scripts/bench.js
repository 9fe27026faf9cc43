// Measures the CLI as the source now bundles it. docs/measurements.md explains the rows.
import { deepStrictEqual } from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { fleetPlan, fleetText, SAMPLE } from "./bench/fleet.js";
import { FIXES } from "./bench/fixes.js";
import { measure } from "./bench/measure.js";
import { headAlone, headOnBase, PULL_REQUESTS } from "./bench/origins.js";
import { REPLAYS } from "./bench/replay.js";
import { SHAPES } from "./bench/shapes.js";

const USAGE =
  "Usage: npm run bench -- [--repeats N] [large] [formats] [growth] [replay] [fix] [origins] [small] [text] [shapes]";
/** CPU time is counted in steps of 10 ms, so a ratio to less than this says little. */
const MIN_CPU_MILLISECONDS = 100;
const PARSE = 'JSON.parse(require("node:fs").readFileSync(process.argv[1], "utf8"))';

const folder = mkdtempSync(join(tmpdir(), "plansift-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

function saved(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

const node = (...args) => ({ args, status: [0] });
const cli = (...args) => ({ args: [join(folder, "dist", "cli.js"), ...args], status: [0, 1] });
const count = (number) => number.toLocaleString("en-US");

function ratio(value, bar) {
  const verdict = bar === undefined ? "" : value <= bar ? ` (bar ${bar})` : ` (bar ${bar}, MISSED)`;
  return `${value.toFixed(2)} ×${verdict}`;
}

const figures = ({ clock, megabytes }) => `${clock.milliseconds.toFixed(0)} ms, ${megabytes.toFixed(0)} MiB`;

/** Prints each row against the first, which is the base. */
function compare(rows, repeats, bars = {}) {
  const [base, ...results] = measure(Object.values(rows), repeats);
  const [baseName, ...names] = Object.keys(rows);
  console.log(`\n${baseName.padEnd(56)}${figures(base)}`);
  for (const [index, result] of results.entries()) {
    const clock = ratio(result.clock.times, bars.time);
    const cpu = base.cpu.milliseconds >= MIN_CPU_MILLISECONDS ? `, CPU ${ratio(result.cpu.times, bars.cpu)}` : "";
    const memory = ratio(result.megabytes / base.megabytes, bars.memory);
    console.log(`${names[index].padEnd(56)}${figures(result).padEnd(20)}clock ${clock}${cpu}, memory ${memory}`);
  }
}

function compareSizes({ name, size, bar, make }, write, repeats) {
  const rows = [size / 10, size].map((one) => [`${count(one)} ${name}`, cli(saved(`size-${one}`, write(make(one))))]);
  compare(Object.fromEntries(rows), repeats, { time: bar });
}

function compareShapes(shapes, repeats) {
  for (const shape of shapes) compareSizes(shape, JSON.stringify, repeats);
}

/** A run in the plan's folder. One that gave up on the origins would look fast, so they are checked first. */
function withOrigins(plan, kind) {
  const place = { cwd: dirname(plan), env: { PATH: process.env.PATH } };
  const json = execFileSync(process.execPath, cli("--format", "json", plan).args, { ...place, maxBuffer: 2 ** 30 });
  const kinds = new Set(JSON.parse(json).plans[0].changes.map(({ origin }) => origin?.kind));
  deepStrictEqual([...kinds], [kind]);
  return { ...cli(plan), ...place };
}

function compareLarge(rowsOf, repeats) {
  const text = fleetPlan(10_000, 20);
  const plan = saved("large.json", text);
  const base = { [`Node reads and parses ${(text.length / 1e6).toFixed(0)} MB`]: node("-e", PARSE, plan) };
  compare({ ...base, ...rowsOf(plan, text) }, repeats, { time: 1.8, cpu: 2.2, memory: 1.35 });
}

const GROUPS = {
  large(repeats) {
    compareLarge((plan) => ({ "20,000 resources, 1,000 replaced": cli(plan) }), repeats);
  },
  formats(repeats) {
    const rowsOf = (plan, text) => ({
      "  --format json": cli("--format", "json", plan),
      "  --format markdown": cli("--format", "markdown", plan),
      "  with one long number": cli(saved("number.json", text.replace('"iops":0', '"iops":12345678901234567890'))),
    });
    compareLarge(rowsOf, repeats);
  },
  growth(repeats) {
    compareSizes({ name: "replaced pairs", size: 5000, bar: 12, make: (size) => fleetPlan(size, 1) }, String, repeats);
    compareShapes(
      SHAPES.filter(({ bar }) => bar !== undefined),
      repeats,
    );
  },
  replay(repeats) {
    for (const [name, write] of Object.entries(REPLAYS)) {
      const rows = [300, 3000].map((size) => [`${count(size)} ${name}`, cli(write(join(folder, name + size), size))]);
      compare(Object.fromEntries(rows), repeats, { time: 12, memory: 12 });
    }
  },
  fix(repeats) {
    for (const [name, write] of Object.entries(FIXES)) {
      const rows = [300, 3000].map((size) => {
        const cwd = write(join(folder, name + size), size);
        return [`fix: ${count(size)} ${name}`, { ...cli("fix", "--dry-run", "plan.json"), cwd, logs: true }];
      });
      compare(Object.fromEntries(rows), repeats, { time: 12 });
    }
  },
  origins(repeats) {
    for (const [index, pullRequest] of PULL_REQUESTS.entries()) {
      const { name, size } = pullRequest;
      const run = (write, own, kind) =>
        withOrigins(write(join(folder, `${write.name}-${index}-${own}`), pullRequest, own), kind);
      const [tenth, whole] = [size / 10, size].map((one) => run(headOnBase, one, "edit"));
      const label = (one) => `${count(one)} ${name}`;
      compare({ [`${label(size / 10)}, with a base`]: tenth, [label(size)]: whole }, repeats, { time: 12 });
      const alone = run(headAlone, size, undefined);
      compare({ [`${label(size)}, with no base`]: alone, "  with their origins": whole }, repeats, { time: 1.5 });
    }
  },
  small(repeats) {
    const rows = { "node -e 0": node("-e", "0"), "2 resources, with their .tf files": cli(join(SAMPLE, "plan.json")) };
    compare(rows, repeats * 8 + 1, { time: 8 });
  },
  text(repeats) {
    compareSizes({ name: "replaced pairs, as text", size: 5000, make: fleetText }, String, repeats);
  },
  shapes(repeats) {
    compareShapes(
      SHAPES.filter(({ bar }) => bar === undefined),
      repeats,
    );
  },
};

const { values, positionals } = parseArgs({
  options: { repeats: { type: "string", default: "5" } },
  allowPositionals: true,
});
if (!/^[1-9]\d*$/.test(values.repeats) || !positionals.every((name) => Object.hasOwn(GROUPS, name))) {
  console.error(USAGE);
  process.exit(2);
}
execFileSync(process.execPath, [fileURLToPath(new URL("bundle.js", import.meta.url)), "--out", join(folder, "dist")]);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of positionals.length > 0
  ? positionals
  : ["large", "formats", "growth", "replay", "fix", "origins", "small", "text"])
  GROUPS[name](Number(values.repeats));
