import { defineRule, onString } from "../rule.ts";
import { bothTexts } from "../site.ts";

/** Formats whose readers skip line breaks. */
const isKeyText = (text: string): boolean =>
  /^\s*(ssh-[\w-]+ AAAA|ecdsa-sha2-[\w-]+ AAAA|-----BEGIN [A-Z\d ]+-----)/.test(text);

export const lineEndings = defineRule({
  id: "line-endings",
  inLiteral: (site) => bothTexts(site)?.every((text) => text.trim().includes("\n")) === true,
  forSecrets: true,
  canonical: onString((text) => {
    const lines = text.replaceAll("\r\n", "\n").trim();
    if (!isKeyText(lines)) return lines;
    // A break before another key separates the two.
    return lines.replace(/\n(?!ssh-|ecdsa-)/g, "");
  }),
  strength(site) {
    const texts = bothTexts(site) ?? [];
    if (texts.length > 0 && texts.every(isKeyText)) return "proven";
    const scripts = texts.filter((text) => text.trimStart().startsWith("#!"));
    const breaksScript =
      scripts.length > 0 && new Set(scripts.map((text) => `${text[0] ?? ""}${String(text.includes("\r"))}`)).size > 1;
    return breaksScript || site.subject.isSecret(site) ? "matters" : "likely";
  },
});
