import { cached } from "../../common/collections.ts";
import { InputError } from "../../errors.ts";
import { attempt, readDocument, type Item } from "../item.ts";
import { checkBulk } from "../json/bulk.ts";
import { separate, type Document } from "./documents.ts";
import { readLog } from "./log.ts";
import { damagedJson, noPlan } from "../not-a-plan.ts";
import type { Plan } from "../../plan/plan.ts";
import { damagedReport, MAX_PLANS, startsLikeReport } from "../saved-report.ts";
import { INPUT } from "../../messages/input.ts";
import { sentences } from "../../messages/message.ts";

function itemOf({ text, label, lineNumber }: Document, isAlone: boolean): Item {
  const item = attempt(() => readDocument(text) ?? { error: startsLikeReport(text) ? damagedReport() : damagedJson() });
  if (isAlone || !("error" in item)) return { ...item, label: label || undefined };
  return { error: new InputError(INPUT.atLine({ lineNumber, reason: item.error.reason })), label: label || undefined };
}

function changesOf({ resources }: Plan): string {
  const changed = resources.filter(({ managed, action }) => managed && action !== "no-op");
  return JSON.stringify(changed.map(({ action, address }) => `${action} ${address}`).sort());
}

/** Each JSON plan stands in for one whole text plan with the same changes, since it shows more. */
function withoutDuplicates(texts: readonly Item[], documents: readonly Item[]): Item[] {
  const labelsByChanges = new Map<string, (string | undefined)[]>();
  for (const item of texts.length > 0 ? documents : []) {
    if ("plan" in item) cached(labelsByChanges, changesOf(item.plan), () => []).push(item.label);
  }
  return texts.filter((item) => {
    if (!("plan" in item) || item.plan.errored) return true;
    const labels = labelsByChanges.get(changesOf(item.plan)) ?? [];
    const twin = labels.findIndex((label) => label === undefined || label === (item.label ?? label));
    return twin < 0 || labels.splice(twin, 1).length === 0;
  });
}

/** The contents of a text that is not one clean JSON document. */
export function logContents(text: string): Item[] {
  const { documents: all, log, failure } = separate(text);
  const parts = readLog(log);
  const documents = parts.length > 0 ? all.filter(({ mayBeNoise }) => !mayBeNoise) : all;
  if (Math.max(documents.length, parts.length) > MAX_PLANS) {
    throw new InputError(sentences(INPUT.plans({ max: MAX_PLANS }), INPUT.onePerFile));
  }
  checkBulk(documents.map((document) => document.text));
  const json = documents.map((document) => itemOf(document, documents.length + parts.length === 1));
  const texts = parts.map((part) => ({ ...attempt(() => ({ plan: part.read() })), label: part.label }));
  const items = [...json, ...withoutDuplicates(texts, json)];
  const errors = items.flatMap((item) => ("error" in item ? [item.error] : []));
  if (errors.length === items.length) throw errors[0] ?? failure ?? noPlan(text);
  const fails = errors.length > 0 || items.some((item) => "plan" in item && item.plan.errored);
  return failure && !fails ? [...items, { error: failure }] : items;
}
