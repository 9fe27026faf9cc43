import { InputError } from "../../errors.ts";
import type { Action, Warning } from "../../plan/plan.ts";
import { Draft, NO_CHANGES, unreadPlan } from "../log/draft.ts";
import { isFlatHeader, readFlatResource } from "./flat-resource.ts";
import { mentionsCounts, type Channel } from "../log/lines.ts";
import { isStreamLine } from "../log/stream.ts";
import { isWrapperLine } from "../log/wrapper.ts";
import { isOpening, readHeader, readResource, type Header } from "./resource.ts";
import { Rows } from "./rows.ts";
import { rebuild } from "./sides.ts";
import { Parser } from "./syntax.ts";
import { WarningReader, Warnings } from "./warnings.ts";

const TOOL = "(?:Terraform|OpenTofu)";
const sentence = (...starts: string[]): RegExp => new RegExp(`^(?:${starts.join("|")})`);

const REFRESHES = /^[\w-]+\..{0,2000}?: Refreshing state\.\.\.|^Refreshing Terraform state in-memory/;
const DRIFTS = sentence(`Note: Objects have changed outside of ${TOOL}`);
const INTRODUCES = sentence(`${TOOL} used the selected providers`, "An execution plan has been generated");
const LISTS = sentence(`${TOOL} (?:will perform|planned) the following actions`);
const FINDS_NOTHING = sentence(
  String.raw`No changes\. (?:Your infrastructure|Infrastructure is up-to-date|No objects need)`,
  String.raw`This plan does nothing\.`,
  "This is a refresh-only plan",
);
/** Without a `Plan:` line, only this shows that no resources were listed before the outputs. */
const ONLY_OUTPUTS = sentence("You can apply this plan to save these new output");
const COUNTS = /^Plan: (?:(\d+) to import, )?(\d+) to add, (\d+) to change, (\d+) to destroy(?:, (\d+) to forget)?[.,]/;
/** The block of an action that is invoked, by a change or by `-invoke`. The `Plan:` line counts them. */
const ACTION = /^action "[^"]+" "[^"]+" \{$/;
const TARGETS = /^(?:│ )?(?:Warning: Resource targeting is in effect|Note: You used the -target option)/;
/** Exit code 2 is how `-detailed-exitcode` says that there are changes. */
const FAILS = /^(?:│ )?Error: (?!.{0,40}exit(?:ed with)? (?:code|status):? 2\b)|^Planning failed\./;

/** The place of each sentence in a plan, and what it is followed by. */
const SENTENCES = {
  drift: [1, "drift"],
  nothing: [2, "none"],
  introduction: [2, "changes"],
  list: [3, "changes"],
} as const;

const OUTPUT_ACTIONS: Record<string, Action> = { "+": "create", "-": "delete" };

/** Finds the plans in the lines of one channel. */
class Scanner {
  readonly drafts: Draft[] = [];
  #section: "none" | "drift" | "changes" | "outputs" = "none";
  #stage = 0;
  #failed = false;
  /** The first `Plan:` line that ended no plan. */
  #unread: InputError | undefined;
  readonly #warnings = new Warnings();
  /** Those that come before any plan, such as the warnings of `init`. */
  readonly #early: Warning[] = [];
  readonly #reader = new WarningReader((warning) => (this.drafts.at(-1)?.warnings ?? this.#early).push(warning));

  constructor(private readonly rows: Rows) {}

  scan(): void {
    for (let line = this.rows.raw(); line !== undefined; line = this.rows.raw()) {
      try {
        this.#read(line.trimEnd());
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.#open().error ??= error;
      }
    }
    // The error may be that of a unit which printed no plan at all.
    const last = this.drafts.findLast(({ uncounted }) => !uncounted);
    if (this.#failed) (last ?? this.#another()).errored = true;
    if (this.#unread) this.#another().error = this.#unread;
  }

  /** The plan that has not ended yet, or a new one. */
  #open(): Draft {
    const last = this.drafts.at(-1);
    if (last && last.tally === undefined) return last;
    return this.#another();
  }

  /** Like `#open`, but never the output of Terraform 0.11's `show`, which no `Plan:` line ends. */
  #openCounted(): Draft {
    const open = this.#open();
    return open.uncounted ? this.#another() : open;
  }

  #another(): Draft {
    const draft = new Draft("text");
    for (const warning of this.#early.splice(0)) draft.warnings.push(warning);
    this.drafts.push(draft);
    this.#stage = 0;
    return draft;
  }

  /** A sentence that comes out of its order starts another plan, and leaves the one before it cut off. */
  #start(line: string, sentence: keyof typeof SENTENCES): Draft {
    const [stage, section] = SENTENCES[sentence];
    const open = this.#open();
    const draft = open.resources.length > 0 || stage <= this.#stage ? this.#another() : open;
    draft.isTofu ||= line.includes("OpenTofu");
    [this.#stage, this.#section] = [stage, section];
    return draft;
  }

  #read(line: string): void {
    const text = line.trimStart();
    this.#reader.read(line);
    if (text === "") return;
    if (this.#warnings.hold(line)) {
      const check = this.#warnings.failedCheckIn(line);
      if (check !== undefined) this.drafts.at(-1)?.checks.push({ address: `check.${check}`, messages: [] });
      return;
    }
    const header = readHeader(line);
    if (this.#section === "outputs" && (header || !/^(?:[-+~] [^=]+= |# )/.test(text))) this.#section = "none";
    if (header) this.#resource(header);
    else if (this.#section === "outputs") this.#output(line);
    else if (isOpening(line)) throw this.rows.damaged();
    else if (ACTION.test(text)) new Parser(this.rows).body();
    else if (isFlatHeader(line)) this.#flat(line);
    else this.#prose(text);
  }

  #flat(line: string): void {
    const last = this.drafts.at(-1);
    const isShow = this.#section !== "changes";
    const draft = isShow && last?.uncounted !== true ? this.#another() : this.#open();
    draft.uncounted = isShow;
    draft.resources.push(readFlatResource(line, this.rows));
  }

  #resource(header: Header): void {
    if (header.phrase.startsWith("will be invoked")) return;
    const resource = readResource(header, this.rows);
    const isDrift = this.#section === "drift" || /^has (changed|been)/.test(header.phrase);
    if (header.phrase.startsWith("was deferred")) this.#open().deferred++;
    else this.#openCounted()[isDrift ? "drift" : "resources"].push(resource);
  }

  #output(line: string): void {
    if (line.trimStart().startsWith("#")) return;
    const entry = new Parser(this.rows).attribute(line);
    const action = OUTPUT_ACTIONS[entry.marker] ?? "update";
    this.drafts.at(-1)?.outputs.push({ name: entry.name, action, ...rebuild(entry) });
  }

  #prose(text: string): void {
    const last = this.drafts.findLast(({ uncounted }) => !uncounted);
    const counts = COUNTS.exec(text);
    if (counts) this.#end(counts);
    else if (FINDS_NOTHING.test(text)) this.#start(text, "nothing").tally = NO_CHANGES;
    else if (LISTS.test(text)) this.#start(text, "list").errored ||= text.includes("but then");
    else if (INTRODUCES.test(text)) this.#start(text, "introduction").isRecent = text.includes("selected providers");
    else if (DRIFTS.test(text)) this.#start(text, "drift");
    else if (text === "Changes to Outputs:") {
      if (!this.#justEnded()) this.#open();
      this.#section = "outputs";
    } else if (ONLY_OUTPUTS.test(text) && last) last.tally ??= NO_CHANGES;
    else if (TARGETS.test(text) && last) last.targeted = true;
    else if (FAILS.test(text)) this.#failed = true;
    else if (REFRESHES.test(text)) this.#openCounted();
    else if (mentionsCounts(text) && !isStreamLine(text) && !isWrapperLine(text))
      this.#unread ??= unreadPlan(text, this.rows.lineNumber);
  }

  #end({ 1: imported = "0", 2: add, 3: change, 4: destroy, 5: forget, input }: RegExpExecArray): void {
    const draft = this.#open();
    const counts = { add: Number(add), change: Number(change), destroy: Number(destroy), import: Number(imported) };
    draft.tally = forget === undefined ? counts : { ...counts, forget: Number(forget) };
    draft.invocations = Number(/ Actions: (\d+) to invoke/.exec(input)?.[1] ?? 0);
    draft.uncounted = false;
    this.#section = "none";
  }

  /** Whether outputs would be those of the plan before them. */
  #justEnded(): boolean {
    const last = this.drafts.at(-1);
    return (
      last?.tally !== undefined && last.outputs.length === 0 && (last.tally !== NO_CHANGES || last.drift.length > 0)
    );
  }
}

export function readText(channel: Channel): Draft[] {
  const scanner = new Scanner(new Rows(channel));
  scanner.scan();
  return scanner.drafts;
}
