import { catalogSays, defineRule, onString } from "../rule.ts";

export const azureLocation = defineRule({
  id: "azure-location",
  canonical: onString((text, { name, facts }) => {
    const isLocation =
      catalogSays(facts, "azure-location") === "applies" || (/(location|region)s?$/.test(name) && text.includes(" "));
    return isLocation && /^[A-Za-z][A-Za-z\d ]*$/.test(text) ? text.replaceAll(" ", "").toLowerCase() : undefined;
  }),
});
