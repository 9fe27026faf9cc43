export const within = (max: number) => ({ limit: { max, unit: "characters" } }) as const;
export const noticeOf = (markdown: string) => /Shortened to fit.*/.exec(markdown)?.[0] ?? "";
export const fingerprint = (at: number) => at.toString(16).padStart(16, "0");
export const alone = { follows: [], rootCauses: [] };
