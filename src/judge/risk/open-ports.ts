import type { Catalog } from "../../catalog/catalog.ts";
import { matches } from "../../catalog/pattern.ts";
import { uniqueBy } from "../../common/collections.ts";
import { WEAKENS } from "../../messages/risk.ts";
import { hasMark, type ResourceChange } from "../../plan/plan.ts";
import { child, children, equal, hasUnknown, isEmpty, textOf, textsOf, type Maybe } from "../../plan/value.ts";
import type { Weakening } from "./weakenings.ts";

/** The value of a `firewall-rule` fact: the names of a rule's attributes. */
interface Shape {
  readonly sources: readonly string[];
  /** The blocks that have the protocol and the ports, if the rule itself does not. */
  readonly within?: string;
  /** Each holds ports and ranges. Without it, the rule has `from_port` and `to_port`. */
  readonly ports?: readonly string[];
  /** A pattern for each attribute that has a say in whether the rule lets traffic in. */
  readonly if?: Readonly<Record<string, string>>;
}

interface Range {
  readonly family: string;
  readonly protocol: string;
  readonly first: number;
  readonly last: number;
}

const MAX_PORT = 65_535;
const WEB_PORTS = [80, 443];
const EVERYONE = /^(\*|any|internet|[\d.:]*\/0)$/i;
/** Other protocols have no ports. */
const PROTOCOLS = new Map([
  ...["tcp", "6"].map((name) => [name, "tcp"] as const),
  ...["udp", "17"].map((name) => [name, "udp"] as const),
  ...["all", "-1", "*"].map((name) => [name, "*"] as const),
]);

function portsOf({ ports }: Shape, block: Maybe, protocol: string): string[] {
  if (!ports)
    return [
      protocol === "*" ? "*" : ["from_port", "to_port"].map((name) => textOf(child(block, name)) ?? "?").join("-"),
    ];
  const given = ports.map((name) => child(block, name));
  return given.every((one) => !hasUnknown(one) && isEmpty(one)) ? ["*"] : given.flatMap(textsOf);
}

function rangesOf(shape: Shape, rule: Maybe): Range[] {
  const text = (block: Maybe, name: string): string | undefined => textOf(child(block, name))?.toLowerCase();
  if (!Object.entries(shape.if ?? {}).every(([name, pattern]) => matches(pattern, text(rule, name) ?? ""))) return [];
  const sources = shape.sources.flatMap((name) => textsOf(child(rule, name))).filter((one) => EVERYONE.test(one));
  const families = sources.map((one) => (one.includes(":") ? "IPv6" : one.includes("/") ? "IPv4" : "*"));
  return (shape.within ? children(child(rule, shape.within)) : [rule]).flatMap((block) => {
    const protocol = PROTOCOLS.get(text(block, "protocol") ?? text(block, "ip_protocol") ?? "");
    if (protocol === undefined) return [];
    return portsOf(shape, block, protocol).flatMap((ports) => {
      const [first = NaN, last = first] = ports === "*" ? [0, MAX_PORT] : ports.split("-").map(Number);
      return first <= last ? families.map((family) => ({ family, protocol, first, last })) : [];
    });
  });
}

/** Whether each port of a range was open already, or is one of the web's. */
function isCovered(range: Range, old: readonly Range[]): boolean {
  const alike = old.filter((one) =>
    (["family", "protocol"] as const).every((key) => [range[key], "*"].includes(one[key])),
  );
  const open = [...alike, ...WEB_PORTS.map((port) => ({ first: port, last: port }))].sort((a, b) => a.first - b.first);
  return (
    open.reduce((next, { first, last }) => (first <= next ? Math.max(next, last + 1) : next), range.first) > range.last
  );
}

/** The ports that a change opens to the whole internet. */
export function openedPorts(catalog: Catalog, resource: ResourceChange): Weakening[] {
  const { type, before, after } = resource;
  const facts = catalog.knows(type, "firewall-rule") ? catalog.about(type) : [];
  return facts.flatMap(({ kind, attribute, value }) => {
    if (kind !== "firewall-rule") return [];
    const shape = value as unknown as Shape;
    const rulesOf = (side: Maybe): readonly Maybe[] => (attribute ? children(child(side, attribute)) : [side]);
    const old = rulesOf(before).flatMap((rule) => rangesOf(shape, rule));
    const opened = rulesOf(after).flatMap((rule) => rangesOf(shape, rule).filter((range) => !isCovered(range, old)));
    // The origin is that of the path, so it has to be one that changes.
    const own = [...shape.sources, ...Object.keys(shape.if ?? {}), shape.within ?? [], shape.ports ?? []].flat();
    const parts = attribute ? [attribute] : [...own, "from_port", "to_port", "protocol", "ip_protocol"];
    const changed = parts.filter((name) => !equal(child(before, name) ?? null, child(after, name) ?? null));
    const path = [changed.find((name) => !isEmpty(child(after, name))) ?? changed[0] ?? ""];
    if (opened.length > 0 && parts.some((name) => hasMark(child(resource.afterSensitive, name))))
      return [{ path, summary: WEAKENS.markedPort({ path }) }];
    return uniqueBy(opened, ({ first, last }) => `${first}-${last}`).map(({ first, last }) => {
      const some = (first === last ? WEAKENS.port : WEAKENS.ports)({ first, last });
      return { path, summary: first <= 1 && last === MAX_PORT ? WEAKENS.allPorts : some, after: [first, last] };
    });
  });
}
