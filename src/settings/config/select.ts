import { matchesStars } from "../../catalog/pattern.ts";
import { joinAddress, parseAddress, splitAddress } from "../../plan/address.ts";

/** Which resources an entry of the config file is about. Every key that it gives must match. */
export interface Selector {
  readonly type?: readonly string[] | undefined;
  readonly address?: readonly string[] | undefined;
}

/** As with `-target`, a module covers what is in it, and a name without a key covers every instance. */
export function coversAddress(pattern: string, address: string): boolean {
  const segments = splitAddress(address);
  const inModules = splitAddress(parseAddress(address).module).length;
  const moduleEnds = pattern.startsWith("module.") ? Array.from({ length: inModules / 2 }, (_, at) => at * 2 + 2) : [];
  const written = splitAddress(pattern);
  return [...moduleEnds, segments.length].some((end) => {
    const part = segments.slice(0, end);
    const keyedLike = (keyOf: (at: number) => string | undefined): string =>
      joinAddress(part.map(({ name, key }, at) => ({ name, key: keyOf(at) ? key : "" })));
    // A star may span names, so the pattern's keys are lined up from either end.
    const forms = [
      joinAddress(part),
      keyedLike((at) => written[at]?.key),
      keyedLike((at) => written.at(at - end)?.key),
    ];
    return forms.some((form) => matchesStars(pattern, form));
  });
}

export function selects({ type, address }: Selector, resource: { type: string; address: string }): boolean {
  return (
    (type?.some((pattern) => matchesStars(pattern, resource.type)) ?? true) &&
    (address?.some((pattern) => coversAddress(pattern, resource.address)) ?? true)
  );
}

/** A folder covers the plans in it. */
export function coversPlan(pattern: string, name: string): boolean {
  const plain = pattern.replace(/^\.\/|\/$/g, "");
  return matchesStars(plain, name) || matchesStars(`${plain}/*`, name);
}

const STEP = /\["((?:[^"\\]|\\.)*)"\]|\[(\d+|\*)\]|([^.[\]]+)/g;

function stepsOf(path: string): { text: string; isIndex: boolean }[] {
  return [...path.matchAll(STEP)].map(([, key, index, name]) => ({
    text: key ?? index ?? name ?? "",
    isIndex: index !== undefined,
  }));
}

/** An attribute's path as the catalog writes it: names joined by dots, with no indexes. */
export function catalogPath(path: string): string {
  return stepsOf(path)
    .flatMap(({ text, isIndex }) => (isIndex ? [] : text))
    .join(".");
}

/** An attribute covers what is inside it, and one without an index covers every element. */
export function coversPath(pattern: string, path: string): boolean {
  const wanted = stepsOf(pattern);
  let next = 0;
  for (const { text, isIndex } of stepsOf(path)) {
    const step = wanted[next];
    if (step === undefined) break;
    if (isIndex && !step.isIndex && !/^\d+$/.test(step.text)) continue;
    if (!matchesStars(step.text, text)) return false;
    next++;
  }
  return wanted.length > 0 && next === wanted.length;
}

/** A listing has a block's identity where a difference has its index. */
const PLACE = /(\["(?:[^"\\]|\\.){0,1000}"\])|\[[^\]]{0,1000}\]|(>)/g;

const namesIn = (path: string): string[] =>
  stepsOf(path.replace(PLACE, (_, key?: string, opens?: string) => key ?? (opens ? "." : ""))).map(({ text }) => text);

/** Whether a path lies `inside` an attribute, in any element, or is a value `around` it that may hold it. */
export function overlapOf(pattern: string, path: string): "inside" | "around" | undefined {
  const [wanted, names] = [namesIn(pattern).filter((name) => !/^\d+$/.test(name)), namesIn(path)];
  const own = names.filter((name) => !/^\d+$/.test(name));
  for (const [at, step] of wanted.entries()) {
    const name = own[at];
    if (name === undefined || name.includes("(sensitive")) return "around";
    if (!matchesStars(step, name)) return undefined;
  }
  return "inside";
}
