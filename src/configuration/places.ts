import { LimitReached } from "../hcl/scope.ts";
import { Invalid, opaque, sizeOf, type HclValue } from "../hcl/values/value.ts";
import { Memo } from "./resolve.ts";

/** The steps for one local, input or argument. It is also the largest size of its value, which bounds memory. */
const MAX_STEPS = 2_000_000;
/** All values together may take five times that, and this much more for each of them. */
const STEPS_FOR_EACH = 1000;

/** Evaluates each named place of a configuration once. One that fails or takes too long is unknown. */
export class Places {
  readonly #memo = new Memo<HclValue>((why) => opaque({ cause: why === "cycle" ? "error" : "limit" }));
  #own = MAX_STEPS;
  #all = 5 * MAX_STEPS;

  readonly spend = (steps: number): void => {
    if (steps > this.#own || steps > this.#all) throw new LimitReached();
    this.#own -= steps;
    this.#all -= steps;
  };

  value(id: string, work: () => HclValue): HclValue {
    return this.#memo.get(id, () => {
      const outer = this.#own;
      this.#own = MAX_STEPS;
      this.#all += STEPS_FOR_EACH;
      try {
        const value = work();
        return sizeOf(value) > MAX_STEPS ? opaque({ cause: "limit" }) : value;
      } catch (error) {
        if (error instanceof Invalid) return opaque({ cause: "error" });
        // A RangeError is an overflow of the stack, or a string that is too long.
        if (error instanceof LimitReached || error instanceof RangeError) return opaque({ cause: "limit" });
        throw error;
      } finally {
        this.#own = outer;
      }
    });
  }
}
