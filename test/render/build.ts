import { gate } from "../../src/gate/gate.ts";
import type { ChangeReport, DifferenceReport, FailOn, PlanReport } from "../../src/report/schema.ts";

export function difference(path: string, before: string, after: string, rest: Partial<DifferenceReport> = {}) {
  const edit = { verdict: "real", confidence: "high", rule: "edit", forcesReplacement: false } as const;
  return { ...edit, path, before, after, ...rest };
}

export function change(address: string, rest: Partial<ChangeReport> = {}): ChangeReport {
  return {
    address,
    type: address.split(".")[0],
    action: "update",
    verdict: "real",
    confidence: "high",
    reason: "The configuration asks for it.",
    stateful: false,
    risky: false,
    blocking: false,
    rootCauses: [],
    follows: [],
    differences: [],
    warnings: [],
    remedies: [],
    ...rest,
  };
}

export const forcing = { verdict: "spurious", forcesReplacement: true } as const;
export const database = { noun: "database", contents: "its data", notes: [] };

export function pet(address = "random_pet.user", rest: Partial<ChangeReport> = {}) {
  return change(address, {
    action: "replace",
    verdict: "spurious",
    reason: "Both values of `separator` mean no separator.",
    differences: [difference("separator", "null", '""', forcing)],
    ...rest,
  });
}

export function riskyDatabase(address = "aws_db_instance.orders", rest: Partial<ChangeReport> = {}) {
  return change(address, {
    action: "replace",
    verdict: "spurious",
    reason: "It follows its user name.",
    stateful: true,
    risky: true,
    loss: database,
    rootCauses: ["random_pet.user"],
    follows: ["random_pet.user"],
    differences: [difference("username", '"calmotter"', "(known after apply)", forcing)],
    ...rest,
  });
}

export const deletedDatabase = change("aws_db_instance.old", { action: "delete", stateful: true, loss: database });
export const queue = change("aws_sqs_queue.jobs", { differences: [difference("delay_seconds", "0", "30")] });

export function plan(changes: ChangeReport[], rest: Partial<PlanReport> = {}): PlanReport {
  const nothing = { notes: [], outputs: [], drift: [], swallowed: [] };
  return { name: "prod", errored: false, complete: true, hasChanges: changes.length > 0, ...nothing, changes, ...rest };
}

export function report(plans: PlanReport | PlanReport[], failOn: FailOn = "risky") {
  return gate([plans].flat(), [failOn]);
}
