import { unicodeEscape } from "../../hcl/print.ts";
import { joinAddress, keyValue, splitAddress } from "../../plan/address.ts";

/** What one `moved` block says. */
export interface Relocation {
  readonly from: string;
  readonly to: string;
}

/** A quoted HCL string in printable ASCII, which nothing on the way to the user has to escape. */
export function asciiQuoted(text: string): string {
  const escaped = text.replace(/["\\]|[$%](?=\{)|#(?=#\[)|[^ -~]/gu, (character) => {
    if (character === '"' || character === "\\") return `\\${character}`;
    if (character === "$" || character === "%") return character + character;
    return unicodeEscape(character);
  });
  return `"${escaped}"`;
}

/** Older releases print a key in ways that HCL does not read back. */
export function written(address: string): string {
  const segments = splitAddress(address).map(({ name, key }) => {
    const value = keyValue(key);
    return { name, key: typeof value === "string" ? `[${asciiQuoted(value)}]` : key };
  });
  return joinAddress(segments);
}

export function movedBlocks(steps: readonly Relocation[]): string {
  return steps.map(({ from, to }) => `moved {\n  from = ${written(from)}\n  to   = ${written(to)}\n}\n`).join("\n");
}

export function removedBlock(from: string, isBare = false): string {
  return `removed {\n  from = ${from}\n${isBare ? "" : "\n  lifecycle {\n    destroy = false\n  }\n"}}\n`;
}

export function removeAndImportBlocks(from: string, to: string, id: string): string {
  return `${removedBlock(from)}\nimport {\n  to = ${written(to)}\n  id = ${asciiQuoted(id)}\n}\n`;
}

export function stateMove(tool: string, { from, to }: Relocation): string {
  const word = (address: string): string => `'${written(address).replaceAll("'", String.raw`'\''`)}'`;
  return `${tool} state mv ${word(from)} ${word(to)}`;
}
