import { defineRule, onString } from "../rule.ts";

export const localeSpelling = defineRule({
  id: "locale-spelling",
  canonical: onString((text) => {
    const [, language, country, encoding] = /^([a-z]{2})[-_]([A-Z]{2})(\.(?:utf|UTF)-?8)?$/.exec(text) ?? [];
    return language && country && `${language}_${country}${encoding === undefined ? "" : ".utf8"}`;
  }),
  strength: () => "unlikely",
});
