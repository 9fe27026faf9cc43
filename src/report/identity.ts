import { child, children, entries, isList, isScalar, isZero, textOf, type Maybe, type Step } from "../plan/value.ts";
import { format } from "../messages/message.ts";
import { REPORT } from "../messages/report.ts";
import { code } from "../messages/prose.ts";
import type { Secrecy, Secrets } from "../secrets/secrets.ts";

/** How a person tells one block of a list from the others. */

const NAMES = ["Sid", "sid", "name", "Name", "id", "key", "Key", "device_name", "rule_name", "path_pattern", "role"];
const MAX_LENGTH = 60;

function wordsAt(secrets: Secrets, block: Maybe, secrecy: Secrecy, name: Step): string[] {
  const [value, inner] = [child(block, name), secrets.within(secrecy, block, name)];
  if (secrets.covers(block, secrecy) || secrets.covers(value, inner)) return [];
  return (isList(value) ? value : [value]).flatMap((one, index) =>
    isScalar(one) && one !== "" && !secrets.covers(one, secrets.within(inner, value, index)) ? (textOf(one) ?? []) : [],
  );
}

export const hasPort = (block: Maybe): boolean => isScalar(child(block, "from_port"));

/** A name, a port, or else its first settings. Undefined if it has nothing that may be shown. */
export function identityOf(secrets: Secrets, block: Maybe, secrecy: Secrecy): string | undefined {
  const at = (name: Step): string | undefined =>
    wordsAt(secrets, block, secrecy, name).find((text) => text.length <= MAX_LENGTH && !text.includes("\n"));
  const name = NAMES.map(at).find((text) => text !== undefined);
  if (name !== undefined) return name;
  const [protocol, from, to] = [at("protocol"), at("from_port") ?? at("port") ?? at("containerPort"), at("to_port")];
  if (protocol === "-1") return "all protocols";
  if (from !== undefined) return `${protocol ?? "port"} ${from}${to === undefined || to === from ? "" : `-${to}`}`;
  const effect = at("Effect");
  if (effect !== undefined) return `${effect} ${at("Action") ?? ""}`.trim();
  const settings = entries(block).flatMap(([step, value]) => {
    const text = isZero(value) || secrets.inText(String(step)) ? undefined : at(step);
    return text === undefined ? [] : `${step}=${text}`;
  });
  if (settings.length > 0) return settings.slice(0, 2).join(" ");
  return entries(block)
    .filter(([, value]) => isList(value) && !secrets.covers(block, secrecy))
    .map(([step, value]) =>
      identityOf(secrets, children(value)[0], secrets.within(secrets.within(secrecy, block, step), value, 0)),
    )
    .find((text) => text !== undefined);
}

/** Prose: what a policy's statement does, and to what. Undefined for anything else. */
export function contextOf(secrets: Secrets, statement: Maybe, secrecy: Secrecy): string | undefined {
  const [[effect], resources] = ["Effect", "Resource"].map((name) => wordsAt(secrets, statement, secrecy, name)) as [
    string[],
    string[],
  ];
  return effect && (resources.length > 0 ? format(REPORT.statement({ effect, resources })) : code(effect));
}
