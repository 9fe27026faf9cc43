// Whether the types and attributes that facts name exist in the providers' schemas.
import { alternatives, matchesStars } from "./product.js";
import { CURRENT, OLDER, schemaOf } from "./providers.js";
import { fieldsOf, flatten } from "./schema.js";

function remember(make) {
  const known = new Map();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key);
}

const buildOf = remember((build) => {
  const { resources } = schemaOf(...build.split(" "));
  return {
    typesLike: remember((pattern) => Object.keys(resources).filter((type) => matchesStars(pattern, type))),
    fields: remember((type) => flatten(fieldsOf(resources[type].block))),
  };
});

/** The schema knows neither the keys of a map nor the inside of a document, only what holds them. */
function hasAttribute(fields, attribute) {
  const [pattern, ...inside] = attribute.split(">");
  if (pattern === "" || (inside.length === 0 && fields.has(pattern))) return true;
  const steps = pattern.split(".");
  const holders = steps.slice(1).map((_, index) => steps.slice(0, index + 1).join("."));
  for (const [name, { kind, element }] of fields) {
    const isText = [kind, element].includes("string") || kind === "dynamic";
    if (matchesStars(pattern, name) && (inside.length === 0 || isText)) return true;
    if ((kind === "map" || kind === "dynamic") && holders.some((holder) => matchesStars(holder, name))) return true;
  }
  return false;
}

/** The attributes that a fact names: its own, and the one that its condition tests. */
const conditionOf = ({ when }) => when.split("=")[0].replaceAll(/\.\d+/g, "");

function exists(builds, fact, type, attribute) {
  return builds.some((name) => {
    const build = buildOf(name);
    return build
      .typesLike(type)
      .some((one) => [attribute, conditionOf(fact)].every((name) => hasAttribute(build.fields(one), name)));
  });
}

const providersOf = (type) =>
  Object.keys(CURRENT).filter((name) => matchesStars(type.replace(/\*.*/, "*").split("_")[0], name));

/** The names in a fact that these builds lack. Each type needs one of the attributes, and each attribute one type. */
function missing(fact, types, versionsOf) {
  const builds = (type) => providersOf(type).flatMap((name) => versionsOf(name).map((one) => `${name} ${one}`));
  const attributes = alternatives(fact.attribute);
  const found = (type, attribute) => exists(builds(type), fact, type, attribute);
  // `name{,.*}` is the way to say "and anything in it", whether or not there is anything.
  const named = attributes.filter((one) => !(/[.>]\*$/.test(one) && attributes.includes(one.slice(0, -2))));
  const strayTypes = types.filter((type) => !attributes.some((attribute) => found(type, attribute)));
  if (strayTypes.length > 0) return strayTypes.map((type) => `${type} ${fact.attribute} ${fact.when}`.trim());
  return named.filter((attribute) => !types.some((type) => found(type, attribute))).map((one) => `${fact.type} ${one}`);
}

/** The release that a source starts with, unless it is the current one. A beta provider has no build here. */
function olderRelease({ source }) {
  const [, name, beta, version] = /^([a-z]+)(-beta)? v?(\d+\.\d+\.\d+)/.exec(source) ?? [];
  if (!Object.hasOwn(CURRENT, name) || (!beta && version === CURRENT[name])) return undefined;
  return { version, isBuilt: !beta && OLDER[name]?.includes(version) === true };
}

/** A line that also covers providers without a schema may name attributes that only they have. */
function mayBeElsewhere(fact, known) {
  const named = known.filter((type) => !type.startsWith("*"));
  const typesExist = missing({ ...fact, attribute: "", when: "" }, named, (name) => [CURRENT[name]]).length === 0;
  return named.length < alternatives(fact.type).length && (named.length === 0 || typesExist);
}

/**
 * `wrong`: facts that name something which does not exist. `unconfirmed`: facts that rest on a release or a provider of
 * which there is no build here. `unchecked`: the number of facts about each provider that has no schema here.
 */
export function verify(facts) {
  const result = { checked: 0, wrong: [], unconfirmed: [], unchecked: new Map() };
  for (const fact of facts) {
    const types = alternatives(fact.type);
    const known = types.filter((type) => providersOf(type).length > 0);
    const others = types.filter((type) => !known.includes(type)).map((type) => type.split("_")[0]);
    for (const name of new Set(others)) result.unchecked.set(name, (result.unchecked.get(name) ?? 0) + 1);
    if (known.length === 0) continue;
    let absent = missing(fact, known, (name) => [CURRENT[name]]);
    const release = olderRelease(fact);
    if (absent.length > 0 && release) {
      // Where the cited release has no build, any other that has the names shows that they existed.
      const older = (name) => (OLDER[name] ?? []).filter((one) => !release.isBuilt || one === release.version);
      absent = missing(fact, known, (name) => [CURRENT[name], ...older(name)]);
    }
    if (absent.length === 0) result.checked += 1;
    else
      result[(release && !release.isBuilt) || mayBeElsewhere(fact, known) ? "unconfirmed" : "wrong"].push(
        `${fact.at}: ${absent.join("; ")}`,
      );
  }
  return result;
}
