import { once } from "../collections.ts";
import aws from "./data/aws.tsv?packed";
import azurerm from "./data/azurerm.tsv?packed";
import core from "./data/core.tsv?packed";
import generatedAws from "./data/generated/aws.tsv?packed";
import generatedAzurerm from "./data/generated/azurerm.tsv?packed";
import generatedGoogle from "./data/generated/google.tsv?packed";
import generatedKubernetes from "./data/generated/kubernetes.tsv?packed";
import generatedRandom from "./data/generated/random.tsv?packed";
import google from "./data/google.tsv?packed";
import others from "./data/others.tsv?packed";
import safeguards from "./data/safeguards.tsv?packed";

type File = () => string;

const textOf = (bytes: () => Buffer): File => once(() => bytes().toString());

/** With the start that all its types share, so that a plan unpacks only the files of its own providers. */
export const CURATED: readonly (readonly [start: string, file: File])[] = [
  ["", textOf(core)],
  ["", textOf(safeguards)],
  ["aws", textOf(aws)],
  ["az", textOf(azurerm)],
  ["google", textOf(google)],
  ["", textOf(others)],
];

/** By the prefix of the provider's types. */
export const GENERATED: ReadonlyMap<string, File> = new Map([
  ["aws", textOf(generatedAws)],
  ["azurerm", textOf(generatedAzurerm)],
  ["google", textOf(generatedGoogle)],
  ["kubernetes", textOf(generatedKubernetes)],
  ["random", textOf(generatedRandom)],
]);
