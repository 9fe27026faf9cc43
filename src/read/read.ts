import { existsSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { InputError } from "../errors.ts";
import type { Plan } from "../plan/plan.ts";
import { code } from "../messages/prose.ts";
import { isUnit, type Surroundings } from "../terraform-cli/folders.ts";
import type { ShowRequest } from "./binary/show.ts";
import { findPlanFiles, type PlanFile, type Workspace } from "./files.ts";
import { open } from "./open.ts";
import { withNames } from "./part-names.ts";
import { repositoryRoot } from "./paths.ts";
import { SETTINGS } from "../messages/settings.ts";

export interface ReadRequest extends Workspace, Omit<ShowRequest, "planPath"> {
  readonly planFiles: readonly string[];
  readonly planName?: string | undefined;
  /** A file that is not there is no error. */
  readonly mayBeNone: boolean;
}

/** Where in the files something was found, and what it is called. */
export interface Found {
  readonly name: string;
  readonly isNamedAfterFile?: boolean;
  /** Its name if the user had given none. */
  readonly ownName: string;
  /** Its Terragrunt unit. */
  readonly label?: string | undefined;
  /** What the user calls its file. */
  readonly file: string;
  /** Prose for a log, and for a report, that says which input an error is in. */
  readonly inLog: (why: string, planName: string) => string;
  readonly inReport: (why: string) => string;
}

export interface PlanInput {
  readonly plan: Plan;
  readonly surroundings: Surroundings;
}

/** A plan with where it was made, a saved report that is not checked yet, or why one cannot be read. */
export type Input = Found & (PlanInput | { readonly report: unknown } | { readonly error: unknown });

function surroundingsOf(request: ReadRequest, planPath: string | undefined, label: string | undefined): Surroundings {
  const { cwd, workingDirectory, checkout, dataFolder } = request;
  const base = workingDirectory ?? dirname(planPath ?? ".");
  const root = repositoryRoot(resolve(cwd, base)) ?? repositoryRoot(cwd) ?? checkout ?? cwd;
  // Terragrunt labels a unit's lines with its folder, from where it was run.
  const mayBeUnit = label !== undefined && !isAbsolute(label) && !label.split(/[/\\]/).includes("..");
  const unit = mayBeUnit ? [base, "."].map((one) => resolve(cwd, one, label)).find(isUnit) : undefined;
  const place = unit === undefined ? { planPath, workingDirectory } : { workingDirectory: unit };
  return { ...place, cwd, dataFolder, repositoryRoot: root };
}

async function inputsIn(file: PlanFile, request: ReadRequest): Promise<Input[]> {
  const fileName = request.planName ?? file.name;
  const inFile = (why: string): string => `${code(file.label)}: ${why}`;
  const found = (name: string): Found => ({
    name,
    ownName: request.planName === undefined ? name : file.name,
    file: file.label,
    inLog: (why, own) => inFile(own === fileName ? why : `${code(own)}: ${why}`),
    // The report shows the plan's name beside its error, which is enough unless the user chose that name.
    inReport: (why) => (fileName === file.name ? why : inFile(why)),
  });
  try {
    const { items, provenance } = await open(file, { ...request, planPath: file.path });
    return [...withNames(fileName, items)].map(([name, item]): Input => {
      if ("report" in item) return { ...found(name), report: item.report };
      const input = { ...found(name), ...item, isNamedAfterFile: fileName === file.name && file.path !== undefined };
      if ("error" in input) return input;
      return { ...input, surroundings: { ...surroundingsOf(request, file.path, item.label), ...provenance } };
    });
  } catch (error) {
    return [{ ...found(fileName), error }];
  }
}

/** Everything in the files that were asked for. One file is read at a time, so that only one is in memory. */
export async function* readPlans(request: ReadRequest): AsyncGenerator<Input> {
  const { planFiles, planName, workingDirectory, cwd } = request;
  if (workingDirectory !== undefined && !existsSync(resolve(cwd, workingDirectory))) {
    throw new InputError(SETTINGS.noDirectory({ workingDirectory }));
  }
  const files = (await findPlanFiles(planFiles, request)).filter(({ absent }) => !(absent && request.mayBeNone));
  if (planName !== undefined && files.length > 1) throw new InputError(SETTINGS.nameForMany({ count: files.length }));
  for (const file of files) yield* await inputsIn(file, request);
}
