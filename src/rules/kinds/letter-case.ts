import { holdsName, isArmId, isUuid, parseArn } from "../forms.ts";
import { defineRule, onString } from "../rule.ts";
import { bothTexts, inDocument } from "../site.ts";

/** Text, an ARN, or a number whose unit changes with its case (`400m`, `400M`). */
const keepsCase = (text: string): boolean => /\s\S+\s|\n|^[\d.]+[mM]$/.test(text) || parseArn(text) !== undefined;

export const letterCase = defineRule({
  id: "letter-case",
  canonical: onString((text) => text.toLowerCase()),
  strength(site) {
    const texts = bothTexts(site) ?? [];
    if (texts.length > 0 && (texts.every(isArmId) || texts.every(isUuid))) return "proven";
    if (texts.some(keepsCase) || site.documents.at(-1)?.format === "iam-policy") return "matters";
    const [before = "", after = ""] = texts;
    // The state holds what a service that folds the text would store.
    const isFolded = before === after.toLowerCase() || before === after.toUpperCase();
    if (/(^|_)(e?mails?|login|upn|principal_name)$/.test(site.name)) return isFolded ? "likely" : "unlikely";
    if (!isFolded && /[/.]/.test(before) && !/domain|host|fqdn|dns|(^|_)(id|type)s?$/.test(site.name))
      return "unlikely";
    const isOwnText =
      holdsName(site.name) ||
      /(^|_)(values?|content|data|input|image|url|uri)$/.test(site.name) ||
      site.subject.type === "";
    return isOwnText || (inDocument(site) && !/type|mode|protocol|domain|host|location|region/.test(site.name))
      ? "unlikely"
      : "likely";
  },
});
