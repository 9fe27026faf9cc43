import { child, equal, isObject, valueAt } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import { placeNamed } from "../site.ts";

export const tagsVsTagsAll = defineRule({
  id: "tags-vs-tags-all",
  inLiteral: () => true,
  forSecrets: true,
  compare(site) {
    const { subject, path } = site;
    const [name, key] = path;
    if (path.length !== 2 || typeof name !== "string" || typeof key !== "string") return undefined;
    const originalOf = (attribute: string): string | undefined => placeNamed(subject, attribute).facts.text("mirrors");
    const original = originalOf(name);
    // A provider release that brings the combined map fills it with the tags that were there all along.
    if (original !== undefined) {
      return site.kind === "added" && equal(valueAt(subject.before, [original, key]), site.after)
        ? "proven"
        : undefined;
    }
    const isKept = subject.catalog.attributesWith(subject.type, "mirrors").some((copy) => {
      const all = child(subject.after, copy);
      const isSame = originalOf(copy) === name && isObject(all) && equal(child(subject.before, copy), all);
      return isSame && equal(child(all, key), site.after ?? site.before);
    });
    return isKept ? "proven" : undefined;
  },
});
