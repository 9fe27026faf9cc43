import { unique } from "../common/collections.ts";
import { format, type Display, type Message } from "../messages/message.ts";
import { code, codeList } from "../messages/prose.ts";

export type { Display };

/** Prose that refers to the values and addresses of a plan, and quotes none until the report tells it. */
export type Words = Message | string | ((show: Display) => string);

export const tell = (words: Words, show: Display): string =>
  typeof words === "string" ? words : typeof words === "function" ? words(show) : format(words, show);

/** A template tag: say`It comes from ${mention(resource)}.` */
export function say(texts: TemplateStringsArray, ...parts: Words[]): Words {
  return (show) => texts.map((text, index) => text + tell(parts[index] ?? "", show)).join("");
}

/** Joins the sentences that there are. */
export function sentences(...parts: (Words | undefined)[]): Words {
  return (show) => parts.flatMap((part) => (part ? tell(part, show) : [])).join(" ");
}

export function mention({ address }: { readonly address: string }): Words {
  return (show) => code(show.address(address));
}

export function mentionAll(addresses: readonly string[]): Words {
  return (show) => codeList(unique(addresses).map((address) => show.address(address)));
}
