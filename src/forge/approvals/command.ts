/** A line of a comment that reads `/plansift approve <fingerprint>… [reason]`. */
export interface Command {
  /** Where its slash stands in the comment. */
  readonly offset: number;
  readonly fingerprints: readonly string[];
  readonly reason?: string;
}

const LINE =
  /(?<=^|[\r\n])([ \t]*)\/plansift[ \t\xa0]+approve[ \t\xa0]((?:[ \t\xa0,]*[\da-f]{16}(?![\p{L}\p{N}_]))+)([^\r\n]*)/giu;
const MAX_REASON_LENGTH = 300;

function reasonIn(rest: string): string {
  const words = rest.replace(/[\s\p{Cc}]+/gu, " ").replace(/^[ ,.:;–—-]+/, "");
  const letters = Array.from(words.trim().normalize());
  return letters.slice(0, MAX_REASON_LENGTH).join("") + (letters.length > MAX_REASON_LENGTH ? "…" : "");
}

/** Every line that looks like an approval, wherever in the Markdown it stands. */
export function commandsIn(body: string): Command[] {
  return [...body.matchAll(LINE)].map(({ index, 1: indent = "", 2: digits = "", 3: rest = "" }) => {
    const reason = reasonIn(rest);
    const fingerprints = digits.toLowerCase().match(/[\da-f]{16}/g) ?? [];
    return { offset: index + indent.length, fingerprints, ...(reason !== "" && { reason }) };
  });
}
