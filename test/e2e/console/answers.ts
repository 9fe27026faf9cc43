import { posix } from "node:path";
import { attempt } from "../../../src/hcl/expressions/errors.ts";
import { toPlain } from "../../../src/hcl/values/plain.ts";
import { typeOf } from "../../../src/hcl/values/types.ts";
import { compareStrings, gapIn, Invalid } from "../../../src/hcl/values/value.ts";
import { parseJsonDocument } from "../../../src/plan/json.ts";
import { keyOf } from "../../../src/plan/value.ts";
import { scopeWith, valueOf } from "../../support/evaluation.ts";
import { folderWith, succeed } from "../../support/process.ts";
import { terraformEnvironment } from "../terraform.ts";
import { FILES } from "./functions.ts";

/** `templatestring` takes only a reference. */
const TEMPLATE = '{ text = "a $${a}%%{ if a == 1 }!%%{ endif }" }';

/** As the console's `type` writes it, without the space. */
function typeText(type) {
  if (type.element) return `${type.kind}(${typeText(type.element)})`;
  if (type.elements) return `tuple([${type.elements.map((one) => `${typeText(one)},`).join("")}])`;
  if (!type.attributes) return type.kind === "any" ? "dynamic" : type.kind;
  const attributes = [...type.attributes].sort(([a], [b]) => compareStrings(a, b));
  return `object({${attributes.map(([name, one]) => `${name}:${typeText(one)},`).join("")}})`;
}

const withoutSpace = (text) => text.replace(/\s/g, "").replaceAll(",)", ")");

/** Each expression's value and type as one text, or "error". */
export async function consoleAnswers(program, expressions) {
  const main = `locals {
    results = [for template in [${TEMPLATE}] : [\n${expressions.map((text) => `try([${text}\n], [])`).join(",\n")}\n]][0]
    texts = [for one in local.results : try(jsonencode(one), "[\\"infinite\\"]")]
  }`;
  const env = terraformEnvironment({});
  const ask = (input) =>
    succeed(program, ["console", "-no-color"], { cwd: folderWith({ ...FILES, "main.tf": main }), env, input });
  const [values, types] = await Promise.all([
    ask("base64encode(nonsensitive(sensitive(jsonencode(local.texts))))"),
    ask("type(local.results)"),
  ]);
  const typeTexts = types
    .replace(/\n\]\)\s*$/, "")
    .split(/\n {4}(?=tuple\()/)
    .slice(1);
  return JSON.parse(Buffer.from(JSON.parse(values), "base64").toString()).map((json, index) =>
    json === "[]"
      ? "error"
      : `${keyOf(parseJsonDocument(json)[0])} ${withoutSpace(typeTexts[index]).slice("tuple([".length, -",]),".length)}`,
  );
}

const files = {
  read: (path) => (posix.normalize(path) in FILES ? Buffer.from(FILES[posix.normalize(path)]) : "missing"),
  walk: (folder) =>
    Object.keys(FILES)
      .map((path) => posix.relative(folder, path))
      .filter((path) => !path.startsWith("../")),
  traced: (value) => value,
};

/** The same text, or the gap. */
export function ownAnswer(expression) {
  const value = attempt(() => valueOf(expression, { ...scopeWith({ template: valueOf(TEMPLATE) }), files }));
  if (value instanceof Invalid) return "error";
  return gapIn(value) ?? `${keyOf(toPlain(value))} ${withoutSpace(typeText(typeOf(value)))}`;
}
