const STRING = String.raw`"[^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f]*)*"`;
/** Only those that survive a float64. */
const NUMBER = String.raw`-?(?:(?:0|[1-9]\d{0,6})\.\d{1,8}|0|[1-9]\d{0,14})`;
const LEAF = String.raw`${STRING}|null|false|true|\[\]|\{\}|${NUMBER}`;

const listOf = (inner: string): string => String.raw`\[(?:(?:${inner})(?:,(?!\])|(?=\])))+\]`;
const objectOf = (inner: string): string => String.raw`\{(?:${STRING}:(?:${inner})(?:,(?!\})|(?=\})))+\}`;

function valueOf(levels: number): string {
  if (levels === 0) return LEAF;
  const inner = valueOf(levels - 1);
  return `${LEAF}|${listOf(inner)}|${objectOf(inner)}`;
}

/** A valid object as Terraform writes it, of limited depth. Every choice is settled by its first characters. */
const OBJECT = new RegExp(String.raw`\{\}|${objectOf(valueOf(4))}`, "y");
/** What comes before the values of a resource that does not change, and of one in a state or in `planned_values`. */
const FIRST = /[{,]"(?:actions":\["no-op"\],"before|schema_version":\d{1,9},"values)":/g;
/** What comes between those values and their masks. */
const NEXT = /(?:,"after_unknown":\{\})?,"(?:after|before_sensitive|after_sensitive|sensitive_values)":/y;

interface Piece {
  readonly json: string;
  readonly standIn: string;
}

const MOST_RECENT = 8;

function endOf(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  try {
    return pattern.test(text) ? pattern.lastIndex : undefined;
  } catch {
    // The object has more members than the matcher has room for.
    return undefined;
  }
}

/**
 * Most of a large plan is values that are wanted late or never, and checking them is far quicker than parsing them.
 * Gives the text with each such object replaced by what `standIn` returns for it. Whatever has another form, such as
 * deeper nesting, a long number or a fault, stays where it is.
 */
export function withoutBulk(text: string, standIn: (json: string) => string): string {
  const pieces: string[] = [];
  let copied = 0;
  // `after` repeats `before`, and the masks of one block's instances repeat each other. A repeat needs no check.
  const recent: Piece[] = [];
  const take = (start: number): Piece | undefined => {
    const rank = recent.findIndex(
      ({ json }) => text[start + json.length - 1] === "}" && text.slice(start, start + json.length) === json,
    );
    if (rank >= 0) return recent.splice(rank, 1)[0];
    const end = endOf(OBJECT, text, start);
    if (end === undefined) return undefined;
    if (recent.length === MOST_RECENT) recent.pop();
    const json = text.slice(start, end);
    return { json, standIn: standIn(json) };
  };
  const putAside = (start: number): boolean => {
    const piece = take(start);
    if (piece === undefined) return false;
    recent.unshift(piece);
    pieces.push(text.slice(copied, start), piece.standIn);
    copied = start + piece.json.length;
    return true;
  };
  for (let at = endOf(FIRST, text, 0); at !== undefined; at = endOf(FIRST, text, Math.max(at, copied))) {
    let start: number | undefined = at;
    while (start !== undefined && putAside(start)) start = endOf(NEXT, text, copied);
  }
  if (pieces.length === 0) return text;
  pieces.push(text.slice(copied));
  return pieces.join("");
}
