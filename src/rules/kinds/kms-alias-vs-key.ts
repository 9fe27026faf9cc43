import { RULE } from "../../messages/rules.ts";
import { stringAt } from "../../plan/value.ts";
import { isUuid, parseArn } from "../forms.ts";
import { defineRule } from "../rule.ts";
import { bothTexts, type Subject } from "../site.ts";

const resourceOf = (text: string): string => parseArn(text)?.resource ?? text;

function keyIdOf(text: string): string | undefined {
  const id = resourceOf(text).replace(/^key\//, "");
  return isUuid(id) || /^mrk-[\da-f]{32}$/.test(id) ? id : undefined;
}

/** The keys that the plan's aliases and data sources give for an alias. A bare alias may exist in several regions. */
function targetsOf(subject: Subject, alias: string): Set<string | undefined> {
  const named = (type: string, names: readonly string[], target: string): (string | undefined)[] =>
    subject
      .others(type)
      .filter((values) => names.some((name) => stringAt(values, name) === alias))
      .map((values) => keyIdOf(stringAt(values, target) ?? ""));
  return new Set([
    ...named("aws_kms_alias", ["name", "arn"], "target_key_id"),
    ...named("aws_kms_key", ["key_id"], "arn"),
  ]);
}

export const kmsAliasVsKey = defineRule({
  id: "kms-alias-vs-key",
  forSecrets: true,
  refutes: true,
  compare(site) {
    const texts = bothTexts(site) ?? [];
    const alias = texts.find((text) => resourceOf(text).startsWith("alias/"));
    const key = texts.map(keyIdOf).find((id) => id !== undefined);
    if (alias === undefined || key === undefined) return undefined;
    const targets = targetsOf(site.subject, alias);
    if (targets.size !== 1 || targets.has(undefined)) return { strength: "unlikely", final: true };
    if (targets.has(key)) return { strength: "proven", reason: RULE.sameKey };
    return { strength: "refuted", reason: RULE.otherKey };
  },
});
