import { setTimeout as sleep } from "node:timers/promises";

/** The default of 120 seconds gives 20 for a request, and pauses of 1 and 4 before its second and third try. */
const REQUEST_SHARE = 1 / 6;
const PAUSE_SHARES = [1 / 120, 4 / 120];

/** The time that a run may spend on the forge. The clock runs only while something waits for it. */
export class TimeBudget {
  readonly #total: number;
  #spent = 0;
  #waiting = 0;
  #since = 0;

  constructor(totalMs: number) {
    this.#total = totalMs;
  }

  get #left(): number {
    return this.#total - this.#spent - (this.#waiting > 0 ? performance.now() - this.#since : 0);
  }

  /** Runs one request, with a signal that ends it when its time is up. */
  request<T>(send: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const ms = Math.floor(Math.min(this.#left, this.#total * REQUEST_SHARE));
    if (ms <= 0) return Promise.reject(new DOMException("No time is left.", "TimeoutError"));
    return this.#timed(() => send(AbortSignal.timeout(ms)));
  }

  /** Waits after a failed try, for at least `askedMs`. False, at once, if there is no try or no time left. */
  async beforeRetry(retriesSoFar: number, askedMs = 0): Promise<boolean> {
    const share = PAUSE_SHARES[retriesSoFar];
    if (share === undefined) return false;
    const ms = Math.max(askedMs, this.#total * share);
    if (ms >= this.#left) return false;
    return this.#timed(() => sleep(ms, true));
  }

  async #timed<T>(work: () => Promise<T>): Promise<T> {
    if (this.#waiting++ === 0) this.#since = performance.now();
    try {
      return await work();
    } finally {
      if (--this.#waiting === 0) this.#spent += performance.now() - this.#since;
    }
  }
}
