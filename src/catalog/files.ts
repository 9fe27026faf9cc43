import aws from "./data/aws.tsv?raw";
import azurerm from "./data/azurerm.tsv?raw";
import core from "./data/core.tsv?raw";
import generatedAws from "./data/generated/aws.tsv?raw";
import generatedAzurerm from "./data/generated/azurerm.tsv?raw";
import deprecated from "./data/generated/deprecated.tsv?raw";
import generatedGoogle from "./data/generated/google.tsv?raw";
import generatedKubernetes from "./data/generated/kubernetes.tsv?raw";
import generatedRandom from "./data/generated/random.tsv?raw";
import releases from "./data/generated/releases.tsv?raw";
import google from "./data/google.tsv?raw";
import others from "./data/others.tsv?raw";
import relations from "./data/relations.tsv?raw";
import safeguards from "./data/safeguards.tsv?raw";

/** Of two facts that are equally specific, the earlier one holds. */
export const CURATED: readonly string[] = [core, safeguards, relations, aws, azurerm, google, others];

/** By the prefix of the provider's types. */
export const GENERATED: ReadonlyMap<string, string> = new Map([
  ["aws", generatedAws],
  ["azurerm", generatedAzurerm],
  ["google", generatedGoogle],
  ["kubernetes", generatedKubernetes],
  ["random", generatedRandom],
]);

/** Generated too, for all of those providers. */
export const DEPRECATED: string = deprecated;

/** Generated from changelogs. */
export const RELEASES: string = releases;
