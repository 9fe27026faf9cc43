import ipaddr from "ipaddr.js";
import { bool, string } from "../values/value.ts";
import { define, invalid, undecided, variadic, type Family, type Parameter } from "./define.ts";
import { BIG_INTEGER, INTEGER, stringList, TEXT } from "./parameters.ts";

interface Network {
  readonly start: bigint;
  readonly bits: 32 | 128;
  readonly prefix: number;
}

const sizeOf = ({ bits, prefix }: Network): bigint => 1n << BigInt(bits - prefix);
const fromBytes = (bytes: readonly number[]): bigint => BigInt(`0x${Buffer.from(bytes).toString("hex")}`);
/** Go treats such an IPv6 address as IPv4 in some steps and not in others. */
const isMapped = (address: bigint): boolean => address >> 32n === 0xffffn;

function parseAddress(text: string): Network {
  if (!text.includes(":")) {
    // Terraform reads a part with a leading zero as decimal, and the library as octal.
    const bytes = /^\d+(?:\.\d+){3}$/.test(text) ? text.split(".").map(Number) : [];
    if (bytes.length === 0 || bytes.some((byte) => byte > 255)) invalid();
    return { start: fromBytes(bytes), bits: 32, prefix: 32 };
  }
  if (/[.%]|[\da-f]{5}/i.test(text) || (text.includes("::") && text.split(":").length > 8)) undecided();
  if (!ipaddr.IPv6.isValid(text)) invalid();
  const start = fromBytes(ipaddr.IPv6.parse(text).toByteArray());
  return isMapped(start) ? undecided() : { start, bits: 128, prefix: 128 };
}

function parseNetwork(text: string): Network {
  const [, address = "", length] = /^([^/]*)\/(\d+)$/.exec(text) ?? invalid();
  const network = { ...parseAddress(address), prefix: Number(length) };
  if (network.prefix > network.bits) invalid();
  return { ...network, start: network.start - (network.start % sizeOf(network)) };
}

const NETWORK: Parameter<Network> = { read: (value) => parseNetwork(TEXT.read(value)) };

function addressText(address: bigint, bits: number): string {
  if (isMapped(address)) undecided();
  const parsed = ipaddr.fromByteArray([...Buffer.from(address.toString(16).padStart(bits / 4, "0"), "hex")]);
  return parsed instanceof ipaddr.IPv6 ? parsed.toRFC5952String() : parsed.toString();
}

const networkText = ({ start, bits, prefix }: Network): string => `${addressText(start, bits)}/${prefix}`;

function extended(network: Network, newBits: number): Network {
  if (network.prefix + newBits > network.bits) invalid();
  return { ...network, prefix: network.prefix + newBits };
}

function cidrsubnets(network: Network, lengths: readonly number[]): string[] {
  // Terraform starts from the subnet before the first, which wraps around here.
  if (network.start === 0n) undecided();
  let free = network.start;
  return lengths.map((newBits) => {
    if (newBits < 1 || newBits > 32) invalid();
    const subnet = extended(network, newBits);
    const size = sizeOf(subnet);
    const start = ((free + size - 1n) / size) * size;
    free = start + size;
    if (free > network.start + sizeOf(network)) invalid();
    return networkText({ ...subnet, start });
  });
}

export const NETWORKS: Family = {
  cidrcontains: define([NETWORK, TEXT], ([outer, text]) => {
    const inner = text.includes("/") ? parseNetwork(text) : parseAddress(text);
    if (inner.bits !== outer.bits) invalid();
    return bool(inner.start >= outer.start && inner.start + sizeOf(inner) <= outer.start + sizeOf(outer));
  }),
  cidrhost: define([NETWORK, BIG_INTEGER], ([network, host]) => {
    // Terraform checks only 64 bits of the number.
    if (BigInt.asIntN(64, host) !== host) undecided();
    const offset = host < 0n ? sizeOf(network) + host : host;
    if (offset < 0n || offset >= sizeOf(network)) invalid();
    return string(addressText(network.start + offset, network.bits));
  }),
  cidrnetmask: define([NETWORK], ([network]) => {
    if (network.bits !== 32) invalid();
    return string(addressText((1n << 32n) - sizeOf(network), 32));
  }),
  cidrsubnet: define([NETWORK, INTEGER, BIG_INTEGER], ([network, newBits, index]) => {
    // Terraform does not check these, and mixes stray bits into the address.
    if (newBits < 0 || index < 0n || index >= 1n << 64n) undecided();
    const subnet = extended(network, newBits);
    if (index >= 1n << BigInt(newBits)) invalid();
    return string(networkText({ ...subnet, start: network.start + index * sizeOf(subnet) }));
  }),
  cidrsubnets: variadic([NETWORK], INTEGER, ([network, ...lengths]) => stringList(cidrsubnets(network, lengths))),
};
