import * as z from "zod/mini";
import { InputError } from "../errors.ts";
import { HISTORY } from "../messages/history.ts";
import type { Message } from "../messages/message.ts";
import { decode, unpacked } from "../read/bytes.ts";
import { findPlanFiles, type PlanFile, type Workspace } from "../read/files.ts";
import { historySchema, VERSION, type History } from "./format.ts";

const versioned = z.object({ version: z.int().check(z.gt(VERSION)) });

/** The history, or a note on why there is none. */
async function readHistory(found: PlanFile): Promise<History | Message> {
  const file = found.label;
  if (found.absent) return HISTORY.missing({ file });
  try {
    const root: unknown = JSON.parse(decode(unpacked(await found.read())));
    const version = versioned.safeParse(root).data?.version;
    if (version !== undefined) return HISTORY.newer({ file, version });
    return historySchema.safeParse(root).data ?? HISTORY.damaged({ file });
  } catch (error) {
    if (error instanceof SyntaxError) return HISTORY.damaged({ file });
    if (error instanceof InputError) return HISTORY.unread({ file, why: error.reason });
    throw error;
  }
}

/** A history is only a help, so one that cannot be used is a note and never an error. */
export async function readHistories(
  patterns: readonly string[],
  { cwd, checkout }: Workspace,
): Promise<{ histories: History[]; notes: Message[] }> {
  const read: (History | Message)[] = [];
  for (const file of await findPlanFiles(patterns, { cwd, checkout })) read.push(await readHistory(file));
  return { histories: read.filter((one) => "root" in one), notes: read.filter((one) => "parts" in one) };
}
