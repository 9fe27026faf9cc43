import { holdsName } from "../forms.ts";
import { defineRule, onString } from "../rule.ts";
import { bothTexts } from "../site.ts";

export const trailingSlash = defineRule({
  id: "trailing-slash",
  canonical: onString((text) => (/[^/]\/$/.test(text) ? text.slice(0, -1) : undefined)),
  strength(site) {
    if (
      /issuer|audience|redirect|callback|logout|reply|entity_id|identifier_uri|allowed|prefix|origin|pattern/.test(
        site.attribute,
      ) ||
      site.documents.at(-1)?.format === "iam-policy"
    )
      return "matters";
    const isDirectory =
      bothTexts(site)?.every((text) => /^(s3a?|gs|abfss?|wasbs?|dbfs|hdfs|oss|file):\//.test(text)) === true;
    return isDirectory || !holdsName(site.name) ? "likely" : "unlikely";
  },
});
