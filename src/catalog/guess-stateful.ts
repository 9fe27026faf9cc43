import { entries, isZero, type Maybe } from "../plan/value.ts";
import { UNNAMED } from "./losses.ts";
import { vocabulary } from "./stateful-words.ts";

/** Attributes that only something with data of its own has a use for. */
const HOLDS_DATA =
  /^(.*_)?((disk|storage|volume)_(size|space|capacity|gb)|allocated_storage|(boot|root|os|system|data)_(disk|volume)|backup_(retention|window)|final_snapshot|point_in_time_recovery)/;
const GUARDS_DATA = /^(.*_)?(delet(e|ion)|termination)_protect|^force_destroy$/;
const KEEPS_MESSAGES = /retention|partition|shard|^ttl$/;
/** Words that end a name without saying what the thing is. */
const SUFFIX =
  /^(v?\d+((alpha|beta)\d*)?|alpha|beta|preview|new|legacy|copy|dedicated|serverless|internal|enterprise|standard)$/;
const PREPOSITION = /_(for|from|with|on|by)_.*/;
const KEY_SERVICE = /kms|crypto|hsm|keymgmt|key_?(vault|manage)/;

function hasAttribute(values: Maybe, pattern: RegExp): boolean {
  return entries(values).some(([name, value]) => pattern.test(String(name)) && (value === false || !isZero(value)));
}

function wordsOf(type: string): string[] {
  const words = type.toLowerCase().replace(PREPOSITION, "").split(/[_-]/);
  while (words.length > 2 && SUFFIX.test(words.at(-1) ?? "")) words.pop();
  return words;
}

const singular = (word: string): string => word.replace(/ies$/, "y").replace(/s$/, "");

/** The noun that a name's ending gives, null if the ending rules it out, or undefined if it says nothing. */
function byEnding(words: readonly string[]): string | null | undefined {
  const { endings, lookAlikes } = vocabulary();
  for (let length = Math.min(3, words.length); length > 0; length--) {
    const ending = words.slice(-length).join("_");
    if (lookAlikes.has(ending)) return null;
    if (endings.has(ending)) return endings.get(ending);
  }
  return undefined;
}

function byContents(words: readonly string[]): string | undefined {
  const { contents } = vocabulary();
  return words.map((word) => contents.get(word)).findLast((noun) => noun !== undefined);
}

/**
 * What a type that the catalog does not know probably holds, or undefined if nothing.
 * The last word of a name says what the thing is: a `bucket_policy` is a policy, and a `policy_bucket` a bucket.
 */
export function guessStateful(type: string, values: Maybe): string | undefined {
  const { vessels, accessories, pointers } = vocabulary();
  const words = wordsOf(type);
  const last = words.at(-1) ?? "";
  const named = byEnding(words);
  if (named === null || words.slice(2, -1).some((word) => pointers.has(word))) return undefined;
  const contents = byContents(words.slice(0, -1));
  const isVessel = vessels.has(last) || type.endsWith("_replication_group");
  if (isVessel && contents !== undefined && (named === undefined || named === "cluster")) return contents;
  if (named !== undefined) return named;
  if (last === "topic") return contents === "stream" || hasAttribute(values, KEEPS_MESSAGES) ? "stream" : undefined;
  if (last === "key" && KEY_SERVICE.test(type)) return "key";
  if (last === "domain" && words.length === 2) return "DNS zone";
  if (last === "instance" || last === "server") return "machine";
  if (!isVessel && (accessories.has(last) || accessories.has(singular(last)))) return undefined;
  // A service or an environment is often protected for its uptime alone.
  const holdsData = hasAttribute(values, HOLDS_DATA) || (!isVessel && hasAttribute(values, GUARDS_DATA));
  return holdsData ? (contents ?? UNNAMED) : undefined;
}
