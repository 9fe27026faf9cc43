import { parse, postprocess, preprocess } from "micromark";
import { gfm } from "micromark-extension-gfm";

/** Markdown that quotes, shows, strikes out or hides its text. */
const SET_APART = new Set([
  ...["blockQuote", "codeFenced", "codeIndented", "codeText", "htmlFlow", "htmlText", "strikethrough"],
  ...["definition", "gfmFootnoteDefinition", "image", "link", "table"],
]);
/** HTML that does the same, even across the blank line that ends it for Markdown. */
const ELEMENTS = "blockquote q pre code tt kbd samp details del s strike script style template textarea".split(" ");
const TAG = new RegExp(`<!--[^]*?(?:-->|$)|<(/?)(${ELEMENTS.join("|")})(?![\\w-])`, "gi");

function leavesOpen(html: string): boolean {
  const open: string[] = [];
  for (const [tag, slash, name] of html.toLowerCase().matchAll(TAG)) {
    if (name === undefined) {
      if (!tag.endsWith("-->")) return true;
    } else if (slash === "") open.push(name);
    else if (open.at(-1) === name) open.pop();
  }
  return open.length > 0;
}

/** A test of whether the text at an offset is something that the comment's author says, rather than shows. */
export function unquotedIn(markdown: string): (offset: number) => boolean {
  // The parser skips a byte order mark without counting it.
  const skipped = Number(markdown.startsWith("\uFEFF"));
  const chunks = preprocess()(markdown, undefined, true);
  const document = parse({ extensions: [gfm()] }).document();
  const spans = postprocess(document.write(chunks))
    .filter(([step, { type }]) => step === "enter" && SET_APART.has(type))
    .map(([, { type, start, end }]) => ({ type, from: start.offset + skipped, to: end.offset + skipped }));
  return (offset) => {
    if (spans.some(({ from, to }) => from <= offset && offset < to)) return false;
    const html = spans.filter(({ type, to }) => type.startsWith("html") && to <= offset);
    return !leavesOpen(html.map(({ from, to }) => markdown.slice(from, to)).join("\n"));
  };
}
