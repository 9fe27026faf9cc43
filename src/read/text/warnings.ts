import type { Warning } from "../../plan/plan.ts";

const FAILED_CONDITION = /^Warning: .{0,40}(?:assertion|condition) failed$/;

/** Follows the warnings in a log. One holds its author's message, which may read like an error or a plan. */
export class Warnings {
  #place: "outside" | "frame" | "title" | "snippet" = "outside";
  #isFailure = false;

  /** The `check` block that a line of a warning's text names as having failed. */
  failedCheckIn(line: string): string | undefined {
    return this.#isFailure ? /^[│ ]+on .*, in check "([\w-]+)":$/.exec(line)?.[1] : undefined;
  }

  /** Takes each line that is not blank, and says whether it is a warning's text, below its title. */
  hold(line: string): boolean {
    const place = this.#place;
    if (place === "frame" && line.startsWith("│")) return true;
    if ((place === "title" || place === "snippet") && line.startsWith(" ")) {
      this.#place = "snippet";
      return true;
    }
    this.#isFailure = FAILED_CONDITION.test(line.replace(/^│ /, ""));
    this.#place = line.startsWith("│ Warning: ") ? "frame" : FAILED_CONDITION.test(line) ? "title" : "outside";
    // Under `-no-color` there is no frame to show where a message ends, so only its first line is certain.
    return place === "snippet";
  }
}

/** Collects the warnings of a log, without the source and the values that they quote. */
export class WarningReader {
  #open: { warning: Warning; isFramed: boolean; isKept: boolean; hasEnded: boolean } | undefined;
  #isCompact = false;

  constructor(private readonly keep: (warning: Warning) => void) {}

  /** Takes each line, blank ones too. */
  read(line: string): void {
    const [isFramed, text] = [line.startsWith("│"), line.replace(/^│ ?/, "")];
    this.#isCompact = line === "Warnings:" || (this.#isCompact && /^(?:$|- | {2})/.test(line));
    const summary = (this.#isCompact ? /^- (.+)/ : /^Warning: (.+)/).exec(text)?.[1];
    if (summary !== undefined) {
      const warning = { summary, detail: "", count: 1 };
      this.#open = { warning, isFramed, isKept: isFramed || this.#isCompact, hasEnded: this.#isCompact };
      if (this.#open.isKept) this.keep(warning);
    }
    const open = this.#open;
    if (open === undefined || summary !== undefined) return;
    // Other tools warn too, but only Terraform leaves a blank line under the title.
    if (open.isFramed !== isFramed || (!open.isKept && text !== "")) {
      this.#open = undefined;
      return;
    }
    const { warning } = open;
    if (!open.isKept) this.keep(warning);
    open.isKept = true;
    const more = /\(and (\d+|one) more(?: similar warnings? elsewhere)?\)$/.exec(text)?.[1];
    if (more !== undefined) warning.count += Number(more) || 1;
    else if (text.startsWith(" ")) warning.address ??= /^ {2}with (.+),$/.exec(text)?.[1];
    // Without a frame, only the first paragraph is certain to be the warning's.
    else if (text === "") open.hasEnded ||= !isFramed && warning.detail !== "";
    else if (open.hasEnded) this.#open = undefined;
    else warning.detail += (warning.detail && " ") + text;
  }
}
