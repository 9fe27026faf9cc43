import type { Catalog } from "../catalog/catalog.ts";
import { cached, once } from "../common/collections.ts";
import type { ModuleConfig } from "../plan/configuration.ts";
import { decodeBase64Text } from "../plan/encoding.ts";
import { opensDocument, prefilterFor, type Prefilter } from "./prefilter.ts";
import { parseJsonDocument } from "../plan/json.ts";
import { hasMark, unlistedIn, type Mask, type Plan, type ResourceChange } from "../plan/plan.ts";
import { child, entries, isList, isObject, textOf, type Maybe, type Step, type Value } from "../plan/value.ts";
import { isClaim, isSecretMember, isSettingWord, kindOfName, maySignalSecret } from "./names.ts";
import { SecretSet } from "./secret-set.ts";

const MAX_NESTED_DOCUMENTS = 3;

/** A prefilter has to be compiled, which pays only for a type with many resources. */
const MIN_FOR_PREFILTER = 100;

/** How the unchanged resources of one type are read. */
interface TypeScan {
  count: number;
  prefilter?: Prefilter;
  /** The names that the prefilter was asked to keep. */
  wanted?: ReadonlySet<Step>;
}

const unread = (): TypeScan => ({ count: 0 });
const marksOf = (mask: object): [Step, Mask][] => entries(mask as Mask).filter(([, inner]) => hasMark(inner));

export interface Collected {
  readonly exact: SecretSet;
  /** With the values of claims too. Stored hashes took those for secrets. */
  readonly withClaims: () => SecretSet;
}

class Collector {
  readonly #claims: Maybe[] = [];
  readonly #secretAttributes = new Map<string, string[][]>();
  /** Many resources share one mask. */
  readonly #markedSteps = new Map<object, [Step, Mask][]>();
  readonly #byType = new Map<string, TypeScan>();

  constructor(
    private readonly catalog: Catalog,
    private readonly secrets = new SecretSet(),
  ) {}

  result(): Collected {
    const withClaims = (): SecretSet => {
      if (this.#claims.length === 0) return this.secrets;
      const wider = new Collector(this.catalog, this.secrets.only(Boolean));
      for (const value of this.#claims) wider.named(value, true);
      return wider.result().withClaims();
    };
    return { exact: this.secrets, withClaims: once(withClaims) };
  }

  /** Takes a secret, and the parts that may be copied without the rest. */
  all(value: Maybe, nesting = 0): void {
    if (isList(value) || isObject(value)) {
      for (const [key, inner] of entries(value)) {
        // A key that reads as a word is a field's name. Any other may be the secret.
        if (typeof key === "string" && !/^[A-Za-z_]{0,24}$/.test(key)) this.secrets.add(key);
        this.all(inner, nesting);
      }
      return;
    }
    const text = typeof value === "boolean" ? undefined : textOf(value);
    if (text === undefined || this.secrets.has(text)) return;
    this.secrets.add(text);
    this.secrets.add(text.trim());
    if (nesting >= MAX_NESTED_DOCUMENTS) return;
    const inner = parseJsonDocument(text) ?? decodeBase64Text(text);
    if (inner !== undefined) this.all(inner, nesting + 1);
    else if (/[\n=:]/.test(text)) for (const line of text.split(/[\n;]/)) this.#line(line.trim());
  }

  #line(line: string): void {
    const assigned = /^[^=:]*[=:]\s*["']?([^"']*)/.exec(line)?.[1] ?? line.replace(/^- /, "");
    if (assigned.length >= 8) this.secrets.add(assigned);
    this.secrets.add(/:\/\/[^\s/:@]{0,200}:([^\s/@]{1,500})@/.exec(line)?.[1] ?? "");
  }

  #marksIn(mask: Maybe): readonly [Step, Mask][] {
    if (typeof mask !== "object" || mask === null) return [];
    return cached(this.#markedSteps, mask, marksOf);
  }

  marked(value: Maybe, mask: Maybe): void {
    if (mask === true) this.all(value);
    else for (const mark of this.#marksIn(mask)) this.marked(child(value, mark[0]), mark[1]);
  }

  named(value: Maybe, secret: boolean, nesting = 0): void {
    if (typeof value === "string") {
      if (secret && value.length >= 4 && !isSettingWord(value)) this.all(value);
      else if (nesting < MAX_NESTED_DOCUMENTS && opensDocument(value) && /pass|secret|token|key/i.test(value)) {
        this.named(parseJsonDocument(value), false, nesting + 1);
      }
    } else if (isList(value)) for (const inner of value) this.named(inner, secret, nesting);
    else if (isObject(value)) {
      for (const key in value) {
        const inner = value[key];
        if (!inner || (typeof inner !== "string" && typeof inner !== "object")) continue;
        const isSecret = isSecretMember(value, key, secret);
        if (isSecret && !secret && isClaim(key)) this.#claims.push(inner);
        else this.named(inner, isSecret, nesting);
      }
    }
  }

  /** Takes what stands at the names from `at` on, in every block on the way. */
  #attribute(value: Maybe, names: readonly string[], at = 0): void {
    const name = names[at];
    if (name === undefined) this.all(value);
    else for (const one of isList(value) ? value : [value]) this.#attribute(child(one, name), names, at + 1);
  }

  #attributesOf(type: string): string[][] {
    return cached(this.#secretAttributes, type, () =>
      this.catalog.attributesWith(type, "secret").map((attribute) => attribute.split(".")),
    );
  }

  resource(type: string, value: Maybe, mask: Mask): void {
    this.marked(value, mask);
    this.named(value, false);
    for (const names of this.#attributesOf(type)) this.#attribute(value, names);
  }

  side(change: ResourceChange, value: Value): void {
    this.resource(change.type, value, change.beforeSensitive);
    this.marked(value, change.afterSensitive);
  }

  #keepsMarked({ wanted }: TypeScan, mask: Mask): boolean {
    for (const mark of this.#marksIn(mask)) if (!wanted?.has(mark[0])) return false;
    return mask !== true;
  }

  /** A no-op's values, less some in which nothing above would find a secret. They are not kept. */
  prefiltered(change: ResourceChange): Value {
    const { type, beforeJson, beforeSensitive, afterSensitive } = change;
    if (beforeJson === undefined) return change.before;
    const scan = cached(this.#byType, type, unread);
    const isCovered = this.#keepsMarked(scan, beforeSensitive) && this.#keepsMarked(scan, afterSensitive);
    const filtered = isCovered ? scan.prefilter?.(beforeJson) : undefined;
    if (filtered !== undefined) return filtered;
    const values = JSON.parse(beforeJson) as Value;
    if (++scan.count === MIN_FOR_PREFILTER && isObject(values)) {
      const paths = [...this.#marksIn(beforeSensitive), ...this.#marksIn(afterSensitive), ...this.#attributesOf(type)];
      const wanted = (scan.wanted = new Set(paths.map(([step = ""]) => step)));
      scan.prefilter = prefilterFor(values, (name) => wanted.has(name) || maySignalSecret(values, name));
    }
    return values;
  }

  module(module: ModuleConfig | undefined, given: (name: string) => Maybe): void {
    for (const [name, variable] of module?.variables ?? []) {
      for (const value of [variable.default, given(name)]) {
        if (variable.sensitive) this.all(value);
        else this.named(value, kindOfName(name) === "secret");
      }
    }
    for (const call of module?.calls.values() ?? []) {
      this.module(call.module, (name) => {
        const input = call.body.get(name);
        const expression = Array.isArray(input) ? undefined : input;
        const [, passed] = /^var\.([\w-]+)$/.exec(expression?.references.join() ?? "") ?? [];
        return passed === undefined ? expression?.constant : (given(passed) ?? module?.variables.get(passed)?.default);
      });
    }
  }
}

/** Collects every value that the plan marks as sensitive, or that has a secret's name, wherever it stands. */
export function collectSecrets(plan: Plan, catalog: Catalog): Collected {
  const collector = new Collector(catalog);
  for (const change of plan.resources.concat(plan.drift)) {
    collector.side(change, change.action === "no-op" ? collector.prefiltered(change) : change.before);
    if (change.action !== "no-op") collector.side(change, change.after);
  }
  for (const { type, values, sensitive } of unlistedIn(plan, plan.state)) collector.resource(type, values, sensitive);
  for (const { type, after, afterSensitive } of plan.actions ?? []) collector.resource(type, after, afterSensitive);
  for (const { name, before, after, beforeSensitive, afterSensitive } of plan.outputs) {
    const prior = plan.priorOutputs?.get(name);
    const marked = prior?.sensitive === true || plan.configuration?.outputs.get(name)?.sensitive === true;
    for (const side of [before, after, prior?.value]) {
      for (const mask of [marked, beforeSensitive, afterSensitive]) collector.marked(side, mask);
      collector.named(side, kindOfName(name) === "secret");
    }
  }
  for (const { value, sensitive } of plan.priorOutputs?.values() ?? []) collector.marked(value, sensitive);
  for (const [name, value] of plan.variables) collector.named(value, kindOfName(name) === "secret");
  collector.module(plan.configuration, (name) => plan.variables.get(name));
  return collector.result();
}

/** The same for some changes alone. */
export function collectChanges(changes: readonly ResourceChange[], catalog: Catalog): Collected {
  const collector = new Collector(catalog);
  for (const change of changes) for (const side of [change.before, change.after]) collector.side(change, side);
  return collector.result();
}
