import { defineRule, onString } from "../rule.ts";

export const xmlFormatting = defineRule({
  id: "xml-formatting",
  inLiteral: () => true,
  canonical: onString((text) => {
    const trimmed = text.trim();
    return /^<[?A-Za-z]/.test(trimmed) && trimmed.endsWith(">") && !trimmed.includes("<![CDATA[")
      ? trimmed.replace(/>\s+</g, "><")
      : undefined;
  }),
});
