import ipaddr from "ipaddr.js";
import { defineRule, onString } from "../rule.ts";
import { bothTexts } from "../site.ts";

export const ipForm = defineRule({
  id: "ip-form",
  forSecrets: true,
  canonical: onString((text) => {
    if (!/[.:]/.test(text)) return undefined;
    const [, address = "", length] = /^([\da-f:.]{2,45})(?:\/(\d{1,3}))?$/i.exec(text) ?? [];
    // The library finds out by throwing, which is slow.
    if (!address.includes(":") && address.split(".").length !== 4) return undefined;
    const isVersion6 = address.includes(":") && ipaddr.IPv6.isValid(address);
    if (!isVersion6 && !ipaddr.IPv4.isValidFourPartDecimal(address)) return undefined;
    const normal = isVersion6 ? ipaddr.IPv6.parse(address).toNormalizedString() : address;
    return length === undefined || Number(length) === (isVersion6 ? 128 : 32) ? normal : `${normal}/${length}`;
  }),
  strength: (site) => (new Set(bothTexts(site)?.map((text) => text.includes("/"))).size === 1 ? "proven" : "likely"),
});
