// Runs commands in turn, several times over, so that a slow moment of the machine falls on all of them.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PEAK = fileURLToPath(new URL("peak.cjs", import.meta.url));

/** In milliseconds, for the children that have ended, and for theirs, such as git. Only Linux has this file. */
function cpuTime() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ").slice(13);
  return (Number(user) + Number(system)) * 10;
}

function runOnce({ logs = false, args, status, cwd, env = {} }, now, withMemory) {
  const started = now();
  const run = spawnSync(process.execPath, [...(withMemory ? ["--require", PEAK] : []), ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
    maxBuffer: 2 ** 30,
  });
  const milliseconds = now() - started;
  // A run that fails early would look fast.
  if (!status.includes(run.status) || (!logs && run.stderr.length > 0)) {
    throw new Error(`node ${args.join(" ")} ended with ${run.error ?? run.signal ?? run.status}:\n${run.stderr}`);
  }
  return { milliseconds, megabytes: Number(String(run.output[3])) / 1024 };
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];

/**
 * The median time of each command, and the median of its ratios to the first command of the same round.
 * Peak memory is taken in a first run that is not timed.
 */
export function measure(commands, repeats, isCpu) {
  const now = isCpu ? cpuTime : () => performance.now();
  const peaks = commands.map((command) => runOnce(command, now, true).megabytes);
  const rounds = Array.from({ length: repeats }, () => commands.map((command) => runOnce(command, now, false)));
  return peaks.map((megabytes, index) => ({
    megabytes,
    milliseconds: median(rounds.map((round) => round[index].milliseconds)),
    times: median(rounds.map((round) => round[index].milliseconds / round[0].milliseconds)),
  }));
}
