import { children, isEmpty, isNull, isObject, type Maybe } from "../../plan/value.ts";
import { defineRule } from "../rule.ts";
import { outsideDocuments } from "../scope.ts";
import { inDocument, isElement, isLegacy } from "../site.ts";
import { soundsOrdered } from "./unordered-collection.ts";

const isBlank = (value: Maybe): boolean => isEmpty(value) || (isObject(value) && children(value).every(isNull));

export const nullVsEmpty = defineRule({
  id: "null-vs-empty",
  inLiteral: outsideDocuments,
  forSecrets: true,
  compare(site) {
    if (!isBlank(site.before) || !isBlank(site.after)) return undefined;
    const value = site.before ?? site.after;
    // An empty block is another rule's matter, and an empty argument of a command is an argument.
    if (isElement(site)) return isObject(value) || soundsOrdered(site) ? undefined : "likely";
    // A tag or a variable with an empty value exists.
    if (site.kind !== "value" && value === "" && !inDocument(site)) return "unlikely";
    return isLegacy(site) && !inDocument(site) && site.after !== "" ? "proven" : "likely";
  },
});
