import { readFileSync } from "node:fs";
import { parse } from "yaml";

/** No package holds GitLab's description, so it is checked only where scripts/check-gitlab-double names a copy. */
const file = process.env.GITLAB_OPENAPI;
const description = file && (file.endsWith(".json") ? JSON.parse : parse)(readFileSync(file, "utf8"));

function follow(node) {
  const steps = node?.$ref?.split("/").slice(1);
  return steps ? follow(steps.reduce((parent, step) => parent[step], description)) : node;
}

const unnamed = (path) => path.replace(/^\/api\/v4/, "").replace(/\{\w+\}/g, "{}");
const schemaOf = (message) => follow(Object.values(follow(message)?.content ?? {})[0]?.schema);
const typeOf = (value) => (Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value);

/** Stricter than a validator in one way: a field that the description lacks is a fault. The double's replies are partial. */
function faults(at, node, value, isWhole) {
  const schema = follow(node);
  if (value === undefined || value === null) return [];
  if (!schema) return [`${at} is not described`];
  // The description calls a member's level a string. GitLab's source and manual give a number.
  const type = at.endsWith("reply.access_level") ? "integer" : schema.type;
  if (type && type !== typeOf(value)) return [`${at} is ${typeOf(value)}, not ${type}`];
  if (schema.enum && !schema.enum.includes(value)) return [`${at} cannot be ${value}`];
  if (!schema.properties) return [];
  const missing = isWhole ? (schema.required ?? []).filter((key) => !(key in value)) : [];
  return [
    ...missing.map((key) => `${at}.${key} is missing`),
    ...Object.entries(value).flatMap(([key, one]) => faults(`${at}.${key}`, schema.properties[key], one, isWhole)),
  ];
}

function queryFaults(route, operation, query: URLSearchParams) {
  const declared = (operation.parameters ?? []).map(follow).filter((one) => one.in === "query");
  const given = [...query].map(([name, text]) => [name.replace("[]", ""), text]);
  const missing = declared.filter(({ name, required }) => required && !given.some(([key]) => key === name));
  return [
    ...missing.map(({ name }) => `${route} ?${name} is missing`),
    ...given.flatMap(([name, text]) => {
      const schema = declared.find((one) => one.name === name)?.schema;
      const value = ["integer", "boolean"].includes(schema?.type) ? JSON.parse(text) : text;
      return faults(`${route} ?${name}`, schema?.items ?? schema, value, true);
    }),
  ];
}

/** How a request and its reply differ from GitLab's description of a route, such as "GET /user". */
export function exchangeFaults(route, url: URL, body, reply): string[] {
  if (!description) return [];
  const [method, path] = route.split(" ");
  const operation = Object.entries(description.paths)
    .map(([one, item]) => unnamed(one) === unnamed(path) && item[method.toLowerCase()])
    .find(Boolean);
  if (!operation) return [`${route} is not described`];
  const found = [
    ...queryFaults(route, operation, url.searchParams),
    ...faults(`${route} body`, schemaOf(operation.requestBody), body, true),
  ];
  if (!(reply.status < 300)) return found;
  if (!operation.responses[reply.status]) return [...found, `${route} never answers ${reply.status}`];
  // The description gives most lists as one item, and some replies no shape.
  const schema = schemaOf(operation.responses[reply.status]);
  const items = schema ? [reply.body].flat() : [];
  return [...found, ...items.flatMap((item) => faults(`${route} reply`, schema.items ?? schema, item, false))];
}
