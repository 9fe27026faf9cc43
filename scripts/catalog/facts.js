// The facts about one type, from its schema, its plans and its page in the docs.
import { documentedDefaults } from "./docs.js";
import { flatten, isHuge } from "./schema.js";

// Some providers overlook the case of text that the service keeps exactly as it is written.
const FREE_TEXT =
  /(^|[._])(value|field|description|path|url|uri|password|secret|connection_string)$|environment_variable/;

/** Where the docs state one default and the provider's source sends another. */
const MISSTATED = new Set(["google_compute_health_check tcp_health_check.port"]);

function defaultsOf(type, fields, { legacy, defaults }, page) {
  const planned = Object.entries(defaults ?? {}).map(([path, value]) => [path, "default", value, "plan"]);
  // The legacy SDK sends an unset switch as false, whatever the service would choose.
  const isSentAsFalse = (path, value) => value === true && legacy && !fields.get(path).computed && defaults;
  const documented = [...documentedDefaults(page, fields)]
    .filter(([path, value]) => defaults?.[path] === undefined && !isSentAsFalse(path, value))
    .filter(([path]) => !MISSTATED.has(`${type} ${path}`))
    .map(([path, value]) => [path, "default", value, "docs"]);
  return [...planned, ...documented];
}

/** Each fact is an attribute, a kind, a value and where it was found. A stateful type gets more kinds. */
export function factsOf({ type, fields: nested, planned, page, isStateful }) {
  const facts = planned.legacy ? [["", "legacy-sdk", undefined, "plan"]] : [];
  const fields = flatten(nested);
  const flagged = (kind, accepts) =>
    [...fields].filter(([path, field]) => accepts(field, path)).map(([path]) => [path, kind, undefined, "schema"]);
  facts.push(...flagged("secret", (field) => field.sensitive));
  if (isHuge(nested)) return facts;
  facts.push(...defaultsOf(type, fields, planned, page));
  const likenesses = (planned.likenesses ?? []).filter(
    ([path, rule]) => rule !== "letter-case" || !(FREE_TEXT.test(path) || fields.get(path).sensitive),
  );
  facts.push(...likenesses.map(([path, rule]) => [path, "applies", rule, "plan"]));
  if (!isStateful) return facts;
  return [
    ...facts,
    ...flagged("set", (field) => field.kind === "set"),
    ...flagged("computed", (field, path) => field.computed && field.optional && path !== "id"),
    ...(planned.forcing ?? []).map((path) => [path, "forces", undefined, "plan"]),
  ];
}
