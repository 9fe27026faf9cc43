import type { Limit } from "./fit.ts";

/**
 * GitLab and Gitea extend GitHub's Markdown, but one text serves all three. A word that is not plainly a word goes in a
 * code span, no line starts with a slash, and no paragraph has a second line. So only the size differs.
 */

/** GitLab takes 1,000,000 characters. Bytes are the stricter measure, and the rest is for the marker. */
export const GITLAB_DIALECT: { readonly limit: Limit } = { limit: { max: 990_000, unit: "bytes" } };

/** Gitea sets no limit, but a proxy in front of it often refuses 1 MiB, and JSON adds to the text. */
export const GITEA_DIALECT: { readonly limit: Limit } = { limit: { max: 500_000, unit: "bytes" } };
