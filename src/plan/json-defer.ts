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
const OBJECT = new RegExp(objectOf(valueOf(4)), "y");
/** What comes before the values of a resource that does not change, and of one in a state or in `planned_values`. */
const FIRST = /[{,]"(?:actions":\["no-op"\],"before|schema_version":\d{1,9},"values)":/g;
/** What comes between those values and their masks. */
const NEXT = /(?:,"after_unknown":\{\})?,"(?:after|before_sensitive|after_sensitive|sensitive_values)":/y;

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
  for (let first = endOf(FIRST, text, 0); first !== undefined; first = endOf(FIRST, text, Math.max(first, copied))) {
    for (let start: number | undefined = first; start !== undefined; start = endOf(NEXT, text, copied)) {
      const end = text.startsWith("{}", start) ? start + 2 : endOf(OBJECT, text, start);
      if (end === undefined) break;
      pieces.push(text.slice(copied, start), standIn(text.slice(start, end)));
      copied = end;
    }
  }
  if (pieces.length === 0) return text;
  pieces.push(text.slice(copied));
  return pieces.join("");
}
