import aws from "./data/aws.tsv?raw";
import core from "./data/core.tsv?raw";

export const CURATED: readonly string[] = [core, aws];

/** By the prefix of the provider's types. */
export const GENERATED: ReadonlyMap<string, string> = new Map();
