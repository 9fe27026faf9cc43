import { diskFiles } from "./disk.ts";
import { parseIfAble } from "./text.ts";

export const readIfAble = <T>(path: string, parse: (text: string) => T): T | undefined =>
  parseIfAble(diskFiles, path, parse);
