// Facts that a provider shows by what it plans.
import { UNKNOWN } from "./plugin.js";
import { SAMPLES } from "./samples.js";
import { flatten } from "./schema.js";
import { build, isArgument, isScalar, valueAt } from "./values.js";

const topOf = (path) => path.split(".")[0];
const PLAIN = { string: "abc", number: 1, bool: false };
const OTHER = { string: "xyz", number: 2, bool: true };

const policy = (Action) => ({ Version: "2012-10-17", Statement: [{ Effect: "Allow", Action, Resource: "*" }] });
const reversed = (object) => Object.fromEntries(Object.entries(object).reverse());
const NETWORKS = "projects/made-up/global/networks";

/** A rule applies where, for each of its trials, the provider plans no change from `stored` to `same`, but does to `other`. */
const LIKENESSES = [
  // A provider that converts the value to one case keeps only that case, so each direction is a likeness of its own.
  {
    rule: "letter-case",
    trials: [
      { stored: "abc", same: "ABC", other: "ABD" },
      // Google's IAM members ignore case unless they are principals.
      { stored: "principal://abc", same: "principal://ABC", other: "principal://ABD" },
    ],
  },
  {
    rule: "letter-case",
    trials: [
      { stored: "ABC", same: "abc", other: "abd" },
      { stored: "PRINCIPAL://ABC", same: "principal://abc", other: "principal://abd" },
    ],
  },
  {
    rule: "json-formatting",
    trials: [
      {
        stored: JSON.stringify(reversed(policy("s3:A"))),
        same: JSON.stringify(policy("s3:A"), null, 2),
        other: JSON.stringify(policy("s3:B"), null, 2),
      },
    ],
  },
  {
    rule: "gcp-self-link",
    types: "google_",
    trials: [
      {
        stored: `https://www.googleapis.com/compute/v1/${NETWORKS}/one`,
        same: `${NETWORKS}/one`,
        other: `${NETWORKS}/two`,
      },
    ],
  },
];

export class Probe {
  #limit;

  /** It gives up once it has crashed the provider `crashes` times. */
  constructor(plugin, type, fields, crashes) {
    Object.assign(this, { plugin, type, fields, flat: flatten(fields), sample: SAMPLES[type] ?? {} });
    this.#limit = plugin.restarts + crashes;
  }

  #plan(prior, config) {
    return this.plugin.restarts < this.#limit ? this.plugin.plan(this.type, prior, config) : undefined;
  }

  #arguments(accepts) {
    const isSettable = (path) =>
      path.split(".").every((_, index, steps) => isArgument(this.flat.get(steps.slice(0, index + 1).join("."))));
    const paths = [...this.flat.keys()].filter((path) => !["id", "timeouts"].includes(topOf(path)));
    return paths.filter((path) => isSettable(path) && !(path in this.sample) && accepts(this.flat.get(path)));
  }

  /** Plans for all paths at once. Where the provider refuses that, for each half of their top-level names. */
  async #halving(paths, attempt, isFirst = true) {
    if (paths.length === 0) return [];
    const plan = await attempt(paths);
    if (plan) return paths.map((path) => ({ path, value: valueAt(plan.planned, path), plan }));
    const tops = [...new Set(paths.map(topOf))];
    if (tops.length === 1 || (isFirst && !(await attempt([])))) return [];
    const left = new Set(tops.slice(0, tops.length >> 1));
    const half = (side) => paths.filter((path) => left.has(topOf(path)) === side);
    return [
      ...(await this.#halving(half(true), attempt, false)),
      ...(await this.#halving(half(false), attempt, false)),
    ];
  }

  #config(paths, valueOf) {
    const tops = new Set([...paths, ...Object.keys(this.sample)].map(topOf));
    return build(
      this.fields,
      (top) => tops.has(top),
      (path, field) => this.sample[path] ?? valueOf(path, field),
    );
  }

  #stored(paths, values) {
    const chosen = new Set(paths);
    return this.#config(paths, (path, { kind, required }) =>
      chosen.has(path) ? values[kind] : required ? PLAIN[kind] : undefined,
    );
  }

  #update(paths, from, to) {
    const id = this.fields.get("id")?.kind === "string" ? { id: "made-up" } : {};
    return this.#halving(paths, (some) => this.#plan({ ...this.#stored(some, from), ...id }, this.#stored(some, to)));
  }

  /** The provider says so in its answer to any plan, even a refusal. Undefined if it gives no answer. */
  async isLegacy() {
    await this.#plan(
      null,
      this.#config([], (_, { required }) => (required ? UNKNOWN : undefined)),
    );
    if (!this.plugin.legacy.has(this.type)) await this.#plan(null, this.#stored([], PLAIN));
    return this.plugin.legacy.get(this.type);
  }

  /** What the provider plans for each unset argument of a new object, by path. Undefined if it plans nothing. */
  async defaults(isLegacy) {
    // The legacy SDK allows no default on a computed argument, so a value there is derived from something else.
    const paths = this.#arguments((field) => isScalar(field) && !field.required && !(isLegacy && field.computed));
    if (paths.length === 0) return new Map();
    const restarts = this.plugin.restarts;
    const create = async (some) => {
      const filled = (value) => this.#config(some, (_, field) => (field.required ? value(field) : undefined));
      const unknown = filled(() => UNKNOWN);
      const plain = filled(({ kind }) => PLAIN[kind]);
      // Unknown values pass most checks and sway no default, but some types crash on them.
      const hasCrashed = this.plugin.restarts > restarts;
      return (hasCrashed ? undefined : await this.#plan(null, unknown)) ?? this.#plan(null, plain);
    };
    const results = await this.#halving(paths, create);
    if (results.length === 0) return undefined;
    const isDefault = ({ path, value }) => {
      if (typeof value === "object" || value === undefined || value === "") return false;
      if (/made-up|^abc$/.test(value) || (path === "region" && value === "us-east-1")) return false;
      // In a set, the legacy SDK writes zero or false for an argument that has no default.
      return Boolean(value) || !isLegacy || !this.#inSet(path);
    };
    return new Map(results.filter(isDefault).map(({ path, value }) => [path, value]));
  }

  #inSet(path) {
    const steps = path.split(".");
    return steps.some((_, index) => this.flat.get(steps.slice(0, index).join("."))?.kind === "set");
  }

  async #passes(path, trials) {
    for (const { stored, same, other } of trials) {
      const planFor = async (string) => (await this.#update([path], { string: stored }, { string }))[0]?.value;
      if ((await planFor(same)) !== stored) return false;
      const changed = await planFor(other);
      if (typeof changed !== "string" || changed === stored || changed === "") return false;
    }
    return true;
  }

  /** Pairs of a path and the id of a rule. */
  async likenesses() {
    const strings = this.#arguments(({ kind, write_only }) => kind === "string" && !write_only);
    const found = [];
    for (const { rule, types = "", trials } of LIKENESSES) {
      if (!this.type.startsWith(types)) continue;
      const [{ stored, same }] = trials;
      // One plan finds the candidates. Each is then tried alone, because in a set one argument can hide another's change.
      for (const { path, value } of await this.#update(strings, { string: stored }, { string: same })) {
        if (value === stored && (await this.#passes(path, trials))) found.push([path, rule]);
      }
    }
    return found;
  }

  /** The paths at which a change replaces the object, in both directions. */
  async forcing() {
    const replacing = async (paths, from, to) =>
      (await this.#update(paths, from, to))
        .filter(({ path, plan }) => plan.replace.includes(path))
        .map((one) => one.path);
    return replacing(await replacing(this.#arguments(isScalar), PLAIN, OTHER), OTHER, PLAIN);
  }
}
