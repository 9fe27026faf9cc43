/** One name of an address or a reference, with the key that follows it as it is written: `[0]`, `["a"]` or "". */
export interface Segment {
  readonly name: string;
  readonly key: string;
}

const KEY = /\[(?:"[^"\\]*(?:\\.[^"\\]*)*"|[^\]"[]*)\]/sy;
/** Nearly all keys are of this kind, and can be taken out without splitting the address. */
const PLAIN_KEYS = /\[(?:"[^"\\[]*"|\d+)\](?=\.|$)/g;
const NAME = /[^.[]*/y;

function take(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.test(text) ? text.slice(at, pattern.lastIndex) : "";
}

/** Splits `module.a["x.y"].aws_instance.b[0].id` at the dots that are outside its keys. */
export function splitAddress(address: string): Segment[] {
  const segments: Segment[] = [];
  for (let at = 0; at < address.length; at++) {
    const name = take(NAME, address, at);
    at += name.length;
    const start = at;
    // A key that is not closed runs to the end.
    while (address[at] === "[") at += take(KEY, address, at).length || address.length - at;
    segments.push({ name, key: address.slice(start, at) });
  }
  return segments;
}

export function joinAddress(segments: readonly Segment[]): string {
  return segments.map(({ name, key }) => name + key).join(".");
}

/** The address with each of its keys replaced. */
export function withKeys(address: string, replace: (key: string) => string): string {
  return splitAddress(address)
    .map(({ name, key }) => name + replace(key))
    .join(".");
}

/** An instance's `index` as its address writes it. */
export function instanceKey(index: unknown): string {
  return typeof index === "string" || typeof index === "number"
    ? JSON.stringify([index]).replace(/([$%])\{/g, "$1$1{")
    : "";
}

/** HCL has `\U0001f680`, and older releases print `\x1b`. */
function asJsonEscape(escape: string, long?: string, short?: string): string {
  const hex = long ?? short;
  return hex === undefined ? escape : JSON.stringify(String.fromCodePoint(parseInt(hex, 16))).slice(1, -1);
}

/** The `index` of an instance's key, or undefined if it has none. */
export function keyValue(key: string): string | number | undefined {
  try {
    // HCL doubles the sign that would start a template.
    const json = key.replace(/([$%])\1\{/g, "$1{").replace(/\\(?:U(\w{8})|x(\w\w)|.)/gs, asJsonEscape);
    const [value] = JSON.parse(json) as unknown[];
    return typeof value === "string" || typeof value === "number" ? value : undefined;
  } catch {
    return undefined;
  }
}

export function withoutKeys(address: string): string {
  if (!address.includes("[")) return address;
  const bare = address.replace(PLAIN_KEYS, "");
  if (!/[["]/.test(bare)) return bare;
  return splitAddress(address)
    .map(({ name }) => name)
    .join(".");
}

export function inModule(module: string, address: string): string {
  return module === "" ? address : `${module}.${address}`;
}

/** The calls that lead to a module instance, outermost first. */
export function moduleCalls(module: string): Segment[] {
  return splitAddress(module).filter((_, index) => index % 2 === 1);
}

export function moduleAddress(calls: readonly Segment[]): string {
  return calls.map(({ name, key }) => `module.${name}${key}`).join(".");
}

export interface ResourceAddress {
  /** The module instance, or "" at the root. */
  readonly module: string;
  /** The resource within it, without a key: `aws_instance.a`, `data.aws_ami.b`. */
  readonly resource: string;
  readonly key: string;
}

export function parseAddress(address: string): ResourceAddress {
  const segments = splitAddress(address);
  let start = 0;
  while (segments[start]?.name === "module" && segments.length - start > 2) start += 2;
  const own = segments.slice(start);
  return {
    module: joinAddress(segments.slice(0, start)),
    resource: own.map(({ name }) => name).join("."),
    key: own.at(-1)?.key ?? "",
  };
}

/** The type of a resource or a data source. */
export const typeOf = (address: string): string => parseAddress(address).resource.split(".").at(-2) ?? "";
