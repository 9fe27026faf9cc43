import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";

const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
const description = JSON.parse(readFileSync(file, "utf8"));

const ajv = addFormats(new Ajv({ strict: false, allErrors: true, logger: false }));
const validators = new WeakMap();

function follow(node) {
  const steps = node?.$ref?.split("/").slice(1);
  return steps ? follow(steps.reduce((parent, step) => parent[step], description)) : node;
}

/** A schema that stands alone. Ajv refuses `nullable` without `type`, where it means nothing anyway. */
function inlined(node) {
  if (Array.isArray(node)) return node.map(inlined);
  if (typeof node !== "object" || node === null) return node;
  const schema = follow(node);
  const entries = Object.entries(schema).filter(([key]) => key !== "nullable" || schema.type);
  return Object.fromEntries(entries.map(([key, value]) => [key, inlined(value)]));
}

function faults(what, schema, value) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(inlined(schema)));
  const validate = validators.get(schema);
  return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
}

const jsonSchema = (message) => follow(message)?.content?.["application/json"]?.schema;

function operationOf(route) {
  const [method, path] = route.split(" ");
  return description.paths[path]?.[method.toLowerCase()];
}

const BLANKS = { uri: "http://127.0.0.1/", "date-time": "2026-01-01T00:00:00Z", integer: 1, boolean: false, array: [] };

function filled(node, given) {
  const schema = follow(node);
  if (schema.type === "object" && given !== null && (given || !schema.nullable)) {
    const keys = [...(schema.required ?? []), ...Object.keys(given ?? {})];
    return Object.fromEntries(keys.map((key) => [key, filled(schema.properties[key], given?.[key])]));
  }
  if (given !== undefined) return given;
  return schema.enum?.[0] ?? (schema.nullable ? null : (BLANKS[schema.format] ?? BLANKS[schema.type] ?? ""));
}

/** These fields, and a blank for each other one that GitHub's description of `name` requires. */
export const bodyOf = (name, fields) => filled(description.components.schemas[name], fields);

/** How a request differs from GitHub's description of its route, such as "GET /user". */
export function requestFaults(route, parameters, body) {
  const operation = operationOf(route);
  if (!operation) return [`${route} is not a route of GitHub's API`];
  const declared = (operation.parameters ?? []).map(follow);
  const found = Object.entries(parameters).flatMap(([name, text]) => {
    const schema = declared.find((parameter) => parameter.name === name)?.schema;
    if (!schema) return [`${route} has no parameter ${name}`];
    return faults(`${route} ${name}`, schema, schema.type === "integer" ? Number(text) : text);
  });
  const schema = jsonSchema(operation.requestBody);
  if (!schema) return body === undefined ? found : [...found, `${route} takes no body`];
  if (body === undefined && !follow(operation.requestBody).required) return found;
  const forms = [schema, ...(follow(schema).oneOf ?? [])];
  const extra = Object.keys(body ?? {}).filter((key) => !forms.some((form) => follow(form).properties?.[key]));
  return [...found, ...faults(`${route} body`, schema, body), ...extra.map((key) => `${route} has no field ${key}`)];
}

/** How a reply differs from GitHub's description. Any route can fail, though few list every status. */
export function replyFaults(route, status, body) {
  if (status === 204 && operationOf(route)?.responses[status]) return [];
  const listed = jsonSchema(operationOf(route)?.responses[status]);
  const schema = listed ?? (status >= 400 ? description.components.schemas["basic-error"] : undefined);
  return schema ? faults(`${route} ${status}`, schema, body) : [`${route} never answers ${status}`];
}

const SAMPLE_TEXT = { "date-time": "2026-01-01T00:00:00Z", uri: "https://github.invalid/", email: "a@github.invalid" };

function sample(node) {
  const { type, nullable, format, required = [], properties, enum: values } = follow(node);
  if (nullable) return null;
  if (values) return values[0];
  if (type === "object") return Object.fromEntries(required.map((name) => [name, sample(properties[name])]));
  return { array: [], boolean: false, integer: 1, number: 1, string: SAMPLE_TEXT[format] ?? "text" }[type];
}

/** The least value that one of GitHub's schemas, such as "pull-request", accepts. */
export const sampleOf = (name) => sample(description.components.schemas[name]);
