import { createHash } from "node:crypto";

export const hash = (parts: unknown): string => createHash("sha256").update(JSON.stringify(parts)).digest("hex");
