import { spawn, type ChildProcess } from "node:child_process";
import type { Variables } from "./environment.ts";
import { undoIfInterrupted } from "./interrupt.ts";

export interface Launch {
  readonly cwd: string;
  readonly maxBytes: number;
  readonly maxSeconds: number;
  /** It may hold a lock or be writing a state, so it is asked to stop and never killed. */
  readonly holdsLock?: boolean;
}

export type Ending =
  | { readonly kind: "exited"; readonly status: number; readonly stdout: Buffer; readonly stderr: string }
  | { readonly kind: "killed" | "not-started"; readonly cause: string }
  | { readonly kind: "too-large" | "too-slow" };

const MAX_STDERR_LENGTH = 256 * 1024;
/** In a group of its own, the program can be ended with the providers that it started, and has no terminal to ask on. */
const HAS_GROUP = process.platform !== "win32";

function end(child: ChildProcess | undefined, { holdsLock }: Launch): void {
  if (child?.pid === undefined) return;
  if (holdsLock) {
    if (HAS_GROUP) child.kill("SIGINT");
    return;
  }
  try {
    if (HAS_GROUP) process.kill(-child.pid, "SIGKILL");
    else child.kill();
  } catch {
    // It has ended by itself.
  }
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function notStarted(error: unknown): Ending {
  return { kind: "not-started", cause: (error as NodeJS.ErrnoException).code ?? "unknown" };
}

function endingOf(child: ChildProcess, launch: Launch): Promise<Ending> {
  const { maxBytes, maxSeconds } = launch;
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let [total, stderr] = [0, ""];
    const stop = (ending: Ending): void => {
      end(child, launch);
      chunks.length = 0;
      resolve(ending);
    };
    const timer = setTimeout(stop, maxSeconds * 1000, { kind: "too-slow" }).unref();
    child.stdout?.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      if ((total += chunk.length) > maxBytes) stop({ kind: "too-large" });
    });
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-MAX_STDERR_LENGTH);
    });
    child.on("error", (error) => {
      resolve(notStarted(error));
    });
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === null) resolve({ kind: "killed", cause: String(signal) });
      else resolve({ kind: "exited", status, stdout: Buffer.concat(chunks.splice(0)), stderr });
    });
  });
}

export function runProgram(program: string, args: readonly string[], env: Variables, launch: Launch): Promise<Ending> {
  const { cwd } = launch;
  let child: ChildProcess | undefined;
  const undo = (): void => {
    end(child, launch);
  };
  return undoIfInterrupted(undo, async () => {
    try {
      child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], detached: HAS_GROUP });
    } catch (error) {
      return notStarted(error);
    }
    return endingOf(child, launch);
  });
}
