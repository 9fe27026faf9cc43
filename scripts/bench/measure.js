// Runs commands in turn, several times over, so that a slow moment of the machine falls on all of them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PEAK = fileURLToPath(new URL("peak.cjs", import.meta.url));
const STAT = "/proc/self/stat";

/** In milliseconds, for the children that have ended, and for theirs, such as git. Only Linux tells. */
function cpuTime() {
  if (!existsSync(STAT)) return NaN;
  const [user, system] = readFileSync(STAT, "utf8").split(") ").at(-1).split(" ").slice(13);
  return (Number(user) + Number(system)) * 10;
}

function runOnce({ logs = false, args, status, cwd, env = {} }, withMemory) {
  const [cpuBefore, started] = [cpuTime(), performance.now()];
  const run = spawnSync(process.execPath, [...(withMemory ? ["--require", PEAK] : []), ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  });
  const [clock, cpu] = [performance.now() - started, cpuTime() - cpuBefore];
  // A run that fails early would look fast.
  if (!status.includes(run.status) || (!logs && run.stderr.length > 0)) {
    throw new Error(`node ${args.join(" ")} ended with ${run.error ?? run.signal ?? run.status}:\n${run.stderr}`);
  }
  return { clock, cpu, megabytes: Number(String(run.output[3])) / 1024 };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/**
 * By the clock and in CPU time: the median of each command, and the median of its ratios to the first command of the same round.
 * Peak memory is taken in a first run that is not timed.
 */
export function measure(commands, repeats) {
  const peaks = commands.map((command) => runOnce(command, true).megabytes);
  const rounds = Array.from({ length: repeats }, () => commands.map((command) => runOnce(command, false)));
  const timed = (index, kind) => ({
    milliseconds: median(rounds.map((round) => round[index][kind])),
    times: median(rounds.map((round) => round[index][kind] / round[0][kind])),
  });
  return peaks.map((megabytes, index) => ({ megabytes, clock: timed(index, "clock"), cpu: timed(index, "cpu") }));
}
