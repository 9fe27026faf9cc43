import { entries, isList, isObject, type Maybe } from "../../plan/value.ts";
import { parseYamlDocuments } from "../../plan/yaml.ts";
import { bytesMatter } from "./json-formatting.ts";
import { defineRule } from "../rule.ts";

/** Comments that tell the reader what kind of document follows. */
const HEADER = /^(?:## ?template:.*\r?\n)?#(?:cloud-[\w-]+|include\S*|ps1\S*)/;

/** Nearly any text is valid YAML. A script with a colon in it reads as a map with spaces in its keys. */
const isStructured = (value: Maybe): boolean =>
  isList(value) || (isObject(value) && entries(value).every(([key]) => !/\s/.test(String(key))));

export const yamlFormatting = defineRule({
  id: "yaml-formatting",
  inLiteral: () => true,
  forSecrets: true,
  open(text, place) {
    if (bytesMatter(place) || text.startsWith("#!") || !/\n|^[[{]/.test(text) || !/:\s|^- |":/m.test(text))
      return undefined;
    const documents = parseYamlDocuments(text)?.filter((document) => document !== null);
    if (documents === undefined || documents.length === 0 || !documents.every(isStructured)) return undefined;
    const content = documents.length === 1 ? documents[0] : { "---": documents };
    const header = HEADER.exec(text)?.[0].replace("\r", "");
    return header === undefined || !isObject(content) ? content : { "#": header, ...content };
  },
});
