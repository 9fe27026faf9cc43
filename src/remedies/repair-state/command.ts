import { keyOf, type Maybe, type Path, type Value } from "../../plan/value.ts";
import type { Source } from "../../configuration/load/module.ts";

/** One value to write into some instances. */
export interface Repair {
  /** Addresses, with their last key written as JSON. One that ends in `[*]` stands for every instance of a block. */
  readonly at: readonly string[];
  /** How many instances hold the old value. */
  readonly count: number;
  readonly path: Path;
  readonly from: Value;
  readonly to: Value;
}

/** One instance as the plan saw it, and what to write into it. */
export interface StoredInstance {
  readonly address: string;
  readonly id: Maybe;
  readonly edits: readonly Pick<Repair, "path" | "from" | "to">[];
}

export interface StateRepair {
  readonly tool: Source["tool"];
  readonly repairs: readonly Repair[];
  /** The same, one by one, for `plansift fix`. */
  readonly instances: readonly StoredInstance[];
}

export const EVERY = "[*]";

/** Leaves nothing that could end the shell's quotes, or that a log or a comment would have to escape. */
export const inert = (json: string): string =>
  json.replace(/[^ -~]|['`#<]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

function lineOf({ at, count, path, from, to }: Repair): string {
  const where = at.length > 2 ? `[\n    ${at.map((one) => inert(keyOf(one))).join(",\n    ")}]` : inert(keyOf(at));
  const edit = inert(`"path": ${keyOf(path)}, "from": ${keyOf(from)}, "to": ${keyOf(to)}`);
  return `  {"at": ${where}, "count": ${count}, ${edit}}`;
}

const BLOCK = String.raw`
  block: [r.module?.replace(/\[("(\\.|[^"\\])*"|\d+)\]/g, ""), r.type, r.name].filter(Boolean).join(".") + "[*]",`;

/**
 * A shell command that makes the repairs. Its program is fixed: all that comes from the plan is in the JSON argument.
 * `node -e` has the built-in modules as globals. It is no here-document,
 * which would not end if it were pasted with an indent.
 */
export function repairCommand({ tool, repairs }: StateRepair): string {
  const byBlock = repairs.some(({ at }) => at.some((one) => one.endsWith(EVERY)));
  return String.raw`node -e '
process.on("uncaughtException", (error) => { console.error("Stopped: " + error.message); process.exit(1); });
const run = (args, input) => child_process.execFileSync("${tool}", ["state", ...args],
  { input, encoding: "utf8", maxBuffer: Infinity, stdio: ["pipe", "pipe", "inherit"] });
const mark = crypto.randomUUID(); // A number that JavaScript would round is kept as marked text.
const parse = (json) => JSON.parse(json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g,
  (token) => token[0] === "\"" || String(+token) === token ? token : JSON.stringify(mark + token)));
const pulled = run(["pull"]), state = parse(pulled || "{}");
const all = (state.resources ?? []).filter((r) => r.mode === "managed").flatMap((r) => r.instances.map((i) => ({
  address: [r.module, r.type, r.name].filter(Boolean).join(".") + ("index_key" in i ? JSON.stringify([i.index_key]) : ""),${byBlock ? BLOCK : ""}
  values: i.deposed ? undefined : i.attributes })));
for (const { at, count, path, from, to } of parse(process.argv[1])) {
  const name = path.pop();
  const found = all.filter((i) => at.includes(i.address)${byBlock ? " || at.includes(i.block)" : ""})
    .map((i) => path.reduce((value, step) => value?.[step], i.values))
    .filter((holder) => holder && util.isDeepStrictEqual(holder[name] ?? null, from));
  if (found.length !== count) throw Error("the state differs from the plan at " + at[0] + ". Nothing was pushed.");
  for (const holder of found) holder[name] = to;
}
const backup = "backup-" + state.serial++ + "-" + Date.now() + ".tfstate";
fs.writeFileSync(backup, pulled, { mode: 0o600, flag: "wx" });
run(["push", "-"], JSON.stringify(state).replace(RegExp("\"" + mark + "(.+?)\"", "g"), "$1"));
console.log("Repaired. The old state, with its secrets, is in " + backup);
' '[
${repairs.map(lineOf).join(",\n")}
]'`;
}
