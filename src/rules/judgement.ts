import type { Message } from "../messages/message.ts";

export interface Judgement {
  readonly verdict: "real" | "spurious";
  readonly confidence: "high" | "low";
  readonly rule: string;
  /** A plain edit has none. */
  readonly reason?: Message | undefined;
}
