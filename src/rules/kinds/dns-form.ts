import { defineRule, onString } from "../rule.ts";
import { bothTexts } from "../site.ts";

const HOST_WITH_DOT = /^(?:\d{1,5} ){0,3}[\w*-]{1,63}(?:\.[\w-]{1,63}){1,126}\.$/;

export const dnsForm = defineRule({
  id: "dns-form",
  canonical: onString((text, { subject }) => {
    if (HOST_WITH_DOT.test(text)) return text.slice(0, -1);
    if (!/dns|record|txt/.test(subject.type)) return undefined;
    const isQuoted = text.length > 1 && text.startsWith('"') && text.endsWith('"');
    return (isQuoted ? text.slice(1, -1) : text).replace(/(?<!\\)" ?"/g, "");
  }),
  // Some services read the data of a record as a zone file does.
  strength: (site) =>
    /^(target|data|rdata|rrdatas|values?|records?|content)$/.test(site.name) &&
    bothTexts(site)?.some((text) => HOST_WITH_DOT.test(text))
      ? "unlikely"
      : "likely",
});
