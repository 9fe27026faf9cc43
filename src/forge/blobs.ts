import type { Remote } from "../base/remote.ts";
import { InputError } from "../errors.ts";
import { BASE } from "../messages/base.ts";
import { sentences } from "../messages/message.ts";

/** Each costs a request, and a workflow's token on GitHub has 1,000 an hour. */
const MAX_FILES = 300;
const AT_ONCE = 8;

/** Reads files a few at a time, up to a limit for the run. */
export function blobReader(read: (sha: string) => Promise<Buffer>): Remote["blobs"] {
  let fetched = 0;
  const blob = async (sha: string): Promise<[string, Buffer]> => [sha, await read(sha)];
  return async (shas) => {
    if ((fetched += shas.length) > MAX_FILES)
      throw new InputError(sentences(BASE.tooManyChanges({ max: MAX_FILES }), BASE.fetch));
    const blobs: [string, Buffer][] = [];
    for (let at = 0; at < shas.length; at += AT_ONCE)
      blobs.push(...(await Promise.all(shas.slice(at, at + AT_ONCE).map(blob))));
    return new Map(blobs);
  };
}
