import { InputError } from "../../errors.ts";
import { undecorate } from "./lines.ts";
import { isDebugLine, isStreamLine } from "./stream.ts";
import { failedUnitsIn, failureIn, isWrapperLine, opensSummary, repeatsOutput } from "./wrapper.ts";
import { INPUT } from "../../messages/input.ts";
import { sentences } from "../../messages/message.ts";

/** A JSON object that starts a line or follows another, or what is left of one. */
export interface Document {
  readonly text: string;
  /** The Terragrunt unit, or whatever else labels its lines. Empty if nothing does. */
  readonly label: string;
  readonly lineNumber: number;
  /** It may be a value in a text plan, or the output of some other tool of the job. */
  readonly mayBeNoise: boolean;
}

export interface Separated {
  readonly documents: readonly Document[];
  /** The lines without the documents, each still at its number. */
  readonly log: readonly string[];
  /** The first line that says that a command failed. */
  readonly failure: InputError | undefined;
}

const MAX_LINES = 10_000_000;
const MAX_PIECES = 100_000;

/** A text plan indents the JSON in its values. */
const OPENS = /^\ufeff?\{\s*(?:["}]|$)/;
const OPENS_INDENTED = /^\s+\{"format_version"/;
/** A line of pretty-printed JSON. Any other among them came from standard error. */
const CONTINUES = /^\s*(?:["{}[\],:]|(?:-?\d[\d.eE+-]{0,999}|true|false|null)\s*(?:[,\]}]|$))/;
const OUR_KEY =
  /"(?:(?:plan_)?format_version|planned_values|(?:resource|output)_changes|after_unknown|root_module|constant_value|errored|blocked)" ?:/;
const CUT_AT_ONCE = /^\{\s*(?:"\w*"?)?$/;
/** `prior_state` starts with the same two keys, but not with the third. */
const BEFORE_A_PLAN =
  /(?=\{"format_version":"[\d.]{1,9}","terraform_version":"[^"]{0,40}","(?:variables|planned_values)")/;
/** Terragrunt's `--log-format json`. */
const LOG_RECORD = /^\{"(?:time|level)":/;

const tooMany = (kind: "prefixes" | "documents" | "lines", max: number): InputError =>
  new InputError(sentences(INPUT[kind]({ max }), INPUT.onePerFile));

/** As `undecorate`, but what is only spelled like a colour code stays in a JSON string. */
function undecorated(raw: string): { label: string; line: string } {
  const head = raw.indexOf('"') + 1;
  if (head === 0 || raw.includes("\x1b", head)) return undecorate(raw);
  const { label, line } = undecorate(raw.slice(0, head));
  if (!line.endsWith('"')) return { label, line };
  // A slice shares its memory with the whole, and a joined string does not.
  return { label, line: raw.endsWith(line, head) ? raw.slice(head - line.length) : line + raw.slice(head) };
}

/** A document, until its end is seen. */
class Gathering {
  readonly pieces: string[] = [];
  readonly indexes: number[] = [];
  #depth = 0;

  constructor(readonly label: string) {}

  /** Takes its part of a line. Returns what follows its end, or undefined if it goes on. */
  take(line: string, index: number): string | undefined {
    const end = this.#end(line);
    this.pieces.push(line.slice(0, end));
    this.indexes.push(index);
    return end === undefined ? undefined : line.slice(end);
  }

  #end(line: string): number | undefined {
    let inString = false;
    for (let at = 0; at < line.length; at++) {
      const char = line[at];
      if (char === '"') inString = !inString;
      else if (inString) at += char === "\\" ? 1 : 0;
      else if (char === "{") this.#depth++;
      else if (char === "}" && --this.#depth === 0) return at + 1;
    }
    return undefined;
  }
}

class Separator {
  readonly documents: Document[] = [];
  failure: InputError | undefined;
  readonly #gathering = new Map<string, Gathering>();
  readonly #labels = new Set<string>();
  /** The labels under which the remains of a document were last seen. */
  readonly #littered = new Map<string, Document>();
  #hasSummary = false;

  constructor(readonly lines: string[]) {}

  scan(): void {
    for (let index = 0; index < this.lines.length; index++) {
      const raw = this.lines[index];
      if (!raw) continue;
      const { label, line } = undecorated(raw);
      if (this.#labels.add(label).size > MAX_PIECES) throw tooMany("prefixes", MAX_PIECES);
      let rest = this.#read(line, label, index);
      while (rest) {
        // What follows a document belongs to the log, unless it is another.
        if (this.lines[index] === "") this.lines[index] = rest;
        rest = this.#read(rest.trimStart(), label, index);
      }
    }
    for (const document of this.#gathering.values()) this.#abandon(document);
  }

  /** Returns the rest of the line, if a document ends in it. */
  #read(line: string, label: string, index: number): string | undefined {
    if (isDebugLine(line)) {
      this.lines[index] = "";
      return undefined;
    }
    if (isStreamLine(line)) return undefined;
    if (isWrapperLine(line) || LOG_RECORD.test(line)) {
      if (repeatsOutput(line)) this.lines[index] = "";
      else this.failure ??= failureIn(line, index + 1);
      return undefined;
    }
    if (this.#hasSummary) this.failure ??= failedUnitsIn(line, index + 1);
    else this.#hasSummary = opensSummary(line);
    let document = this.#gathering.get(label);
    if (OPENS.test(line) || (!document && OPENS_INDENTED.test(line))) {
      if (document) this.#abandon(document);
      this.#gathering.set(label, (document = new Gathering(label)));
      this.#littered.delete(label);
    } else if (!document || !CONTINUES.test(line)) {
      if (OUR_KEY.test(line)) this.#remains(line, label, index);
      return undefined;
    }
    const rest = document.take(line.replace(/^\ufeff/, ""), index);
    if (rest !== undefined) {
      this.#gathering.delete(label);
      this.#add(document);
    }
    return rest;
  }

  /** A document that lost its start. */
  #remains(line: string, label: string, index: number): void {
    const mayBeNoise = /^\s/.test(line);
    const earlier = this.#littered.get(label);
    if (earlier && (mayBeNoise || !earlier.mayBeNoise)) return;
    const document = { text: "{", label, lineNumber: index + 1, mayBeNoise };
    this.#littered.set(label, document);
    this.#push(document);
  }

  /** With no line break after the cut, whole plans may follow on the same line. */
  #abandon(document: Gathering): void {
    const { label, pieces, indexes } = document;
    const [index = 0] = indexes;
    const texts = pieces.length === 1 ? pieces.join("").split(BEFORE_A_PLAN, MAX_PIECES + 1) : [];
    if (texts.length <= 1) {
      this.#add(document);
      return;
    }
    this.lines[index] = "";
    for (const text of texts) this.#push({ text, label, lineNumber: index + 1, mayBeNoise: false });
  }

  #add({ label, pieces, indexes }: Gathering): void {
    const text = pieces.join("\n");
    // Jenkins prints `[Pipeline] {`.
    if (label !== "" && !text.includes('"')) return;
    const mayBeNoise = /^\s/.test(text) || !(OUR_KEY.test(text) || CUT_AT_ONCE.test(text));
    if (!mayBeNoise) for (const index of indexes) this.lines[index] = "";
    this.#push({ text, label, lineNumber: (indexes[0] ?? 0) + 1, mayBeNoise });
  }

  #push(document: Document): void {
    if (this.documents.push(document) > MAX_PIECES) throw tooMany("documents", MAX_PIECES);
  }
}

/** Finds the JSON documents in a log, in the order in which they start. Throws an InputError past its limits. */
export function separate(text: string): Separated {
  // A carriage return ends a line only where nothing else does, since a value or a progress bar may hold one.
  const lines = text.split(text.trimEnd().includes("\n") ? "\n" : /\r\n?|\n/, MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw tooMany("lines", MAX_LINES);
  const separator = new Separator(lines);
  separator.scan();
  const documents = separator.documents.sort((a, b) => a.lineNumber - b.lineNumber);
  return { documents, log: lines, failure: separator.failure };
}
