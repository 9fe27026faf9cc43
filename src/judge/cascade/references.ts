import { cached, groupBy } from "../../common/collections.ts";
import { Memo, resolveLocal, resolveVariable } from "../../configuration/resolve.ts";
import { inModule, splitAddress, withoutKeys, type Segment } from "../../plan/address.ts";
import type { Expression } from "../../plan/configuration.ts";
import type { ResourceChange } from "../../plan/plan.ts";
import { child, entries, UNKNOWN, type Maybe } from "../../plan/value.ts";
import type { Lookup } from "../lookup.ts";

export interface Dependency {
  readonly resource: ResourceChange;
  /** Undefined where the reference does not say. */
  readonly attribute?: string | undefined;
}

/** Sources that many values may share. Work on one is done once, so the same list must be the same object. */
export type Group = readonly Dependency[];

/** A value comes from at least one source of these groups. */
export interface Choice {
  readonly groups: readonly Group[];
  /** The link is a guess from a part of the value. */
  readonly guessed?: boolean;
}

/** A value comes from each of the choices. */
export interface Trace {
  readonly choices: readonly Choice[];
  /** Some reference leads where the plan cannot follow, such as to a local without its source. */
  readonly isIncomplete: boolean;
}

/** Where an expression stands. */
export interface Scope {
  readonly module: string;
  /** The key of the instance that it belongs to. */
  readonly key: string;
  readonly forEach?: Expression | undefined;
  /** The old value of what is traced. It tells instances apart. */
  readonly before?: Maybe;
}

const NOTHING: Trace = { choices: [], isIncomplete: false };
const INCOMPLETE: Trace = { choices: [], isIncomplete: true };
const KNOWN_ROOTS = new Set(["count", "path", "terraform", "tofu", "self", "ephemeral"]);

export function joinTraces(traces: readonly Trace[]): Trace {
  if (traces.length === 1 && traces[0] && traces[0].choices.length < 2) return traces[0];
  return {
    choices: [...new Set(traces.flatMap((trace) => trace.choices))],
    isIncomplete: traces.some((trace) => trace.isIncomplete),
  };
}

/** For a value that takes only some part of what was traced. */
export function partOf(trace: Trace): Trace {
  if (trace.choices.length < 2) return trace;
  return { ...trace, choices: [{ groups: [...new Set(trace.choices.flatMap((choice) => choice.groups))] }] };
}

/** The old strings of the attributes that a change makes unknown. */
export function lostValues({ resource, attribute }: Dependency): string[] {
  const values =
    attribute === undefined ? entries(resource.before) : [[attribute, child(resource.before, attribute)] as const];
  return values.flatMap(([name, value]) =>
    typeof value === "string" && child(resource.after, name) === UNKNOWN ? value : [],
  );
}

const byOldValue = new WeakMap<Group, Map<string, Group>>();

/** The sources of a group that held this very value, or all of them if none did. */
export function holdersOf(group: Group, before: Maybe): Group {
  if (group.length < 2 || typeof before !== "string") return group;
  const index = cached(byOldValue, group, () => {
    const rows = group.flatMap((source) => [...new Set(lostValues(source))].map((value) => ({ value, source })));
    return new Map(
      [...groupBy(rows, ({ value }) => value)].map(([value, same]) => [value, same.map(({ source }) => source)]),
    );
  });
  return index.get(before) ?? group;
}

/** Follows references through variables and module outputs, to the resources that change. */
export class References {
  /** A reference to a whole module may lead back to itself, which adds nothing. */
  readonly #memo = new Memo<Trace>((why) => (why === "cycle" ? NOTHING : INCOMPLETE));
  readonly #groups = new WeakMap<readonly ResourceChange[], Map<string, Group>>();

  constructor(private readonly lookup: Lookup) {}

  trace({ references }: Expression, scope: Scope): Trace {
    const keyed = references.some((reference) => /^(count|each)\./.test(reference));
    return joinTraces(references.map((reference) => this.#follow(splitAddress(reference), scope, keyed)));
  }

  /** The changing instances of a block, or only those that held `before`. */
  instances(block: string, within: string, attribute: string | undefined, before: Maybe): Group {
    const all = this.lookup.changing(block, within);
    const groups = cached(this.#groups, all, () => new Map<string, Group>());
    const group = cached(groups, attribute ?? "", () => all.map((resource) => ({ resource, attribute })));
    return holdersOf(group, before);
  }

  #follow(segments: readonly Segment[], scope: Scope, keyed: boolean): Trace {
    const [root, name, ...rest] = segments;
    if (root === undefined || name === undefined || KNOWN_ROOTS.has(root.name)) return NOTHING;
    if (root.name === "module") return this.#call(name, rest, scope, keyed);
    if (root.name === "var" || root.name === "local") {
      const trace = this.#named(scope.module, root.name, name.name);
      return rest.length > 0 || name.key !== "" ? partOf(trace) : trace;
    }
    if (root.name === "each") return name.name === "value" ? this.#element(rest, scope) : NOTHING;
    const length = root.name === "data" ? 3 : 2;
    return this.#resource(segments.slice(0, length), segments[length]?.name, scope, keyed);
  }

  #element(rest: readonly Segment[], scope: Scope): Trace {
    const traces = (scope.forEach?.references ?? []).map((reference) => {
      const segments = splitAddress(reference);
      const isWholeResource = segments.length === 2 && !/^(var|local)$/.test(segments[0]?.name ?? "");
      return this.#follow(isWholeResource ? [...segments, ...rest] : segments, { ...scope, forEach: undefined }, true);
    });
    return partOf(joinTraces(traces));
  }

  #resource(segments: readonly Segment[], attribute: string | undefined, scope: Scope, keyed: boolean): Trace {
    const bare = inModule(scope.module, segments.map(({ name }) => name).join("."));
    const key = segments.at(-1)?.key ?? "";
    let group = this.instances(withoutKeys(bare), scope.module, attribute, key === "" ? scope.before : undefined);
    if (group.length === 0) return NOTHING;
    const isNarrowed = key === "" && group !== this.instances(withoutKeys(bare), scope.module, attribute, undefined);
    const exact = isNarrowed ? undefined : this.lookup.resource(bare + (key === "" && keyed ? scope.key : key));
    if (exact) group = exact.action === "no-op" ? [] : [{ resource: exact, attribute }];
    return group.length === 0 ? NOTHING : { choices: [{ groups: [group] }], isIncomplete: false };
  }

  #named(module: string, root: string, name: string): Trace {
    return this.#memo.get(`${module} ${root}.${name}`, () => {
      const resolved = (root === "var" ? resolveVariable : resolveLocal)(this.lookup, module, name);
      if (!("planned" in resolved) || resolved.planned === undefined) return root === "var" ? NOTHING : INCOMPLETE;
      const { planned, call } = resolved;
      const forEach = call && this.lookup.moduleConfig(resolved.module)?.calls.get(call.name)?.forEach;
      return this.trace(planned, { module: resolved.module, key: call?.key ?? "", forEach });
    });
  }

  #call(call: Segment, rest: readonly Segment[], scope: Scope, keyed: boolean): Trace {
    const [output, ...inner] = rest;
    const bare = inModule(scope.module, `module.${call.name}`);
    const instances = this.lookup.moduleInstances(scope.module, call.name);
    const wanted = bare + (call.key === "" && keyed ? scope.key : call.key);
    if (call.key !== "" || instances.length === 1 || (wanted !== bare && this.lookup.hasModule(wanted))) {
      const trace = this.#output(
        call.key === "" && instances.length === 1 ? (instances[0] ?? bare) : wanted,
        output?.name,
      );
      return inner.length > 0 || output?.key !== "" ? partOf(trace) : trace;
    }
    return this.#memo.get(`${bare} all ${output?.name ?? ""}`, () => {
      const trace = joinTraces(instances.map((instance) => this.#output(instance, output?.name)));
      const sources = [...new Set(trace.choices.flatMap((choice) => choice.groups))].flat();
      return { choices: sources.length > 0 ? [{ groups: [sources] }] : [], isIncomplete: trace.isIncomplete };
    });
  }

  #output(module: string, name: string | undefined): Trace {
    return this.#memo.get(`${module} output.${name ?? ""}`, () => {
      const outputs = [...(this.lookup.moduleConfig(module)?.outputs ?? [])].filter(([own]) => own === (name ?? own));
      return joinTraces(outputs.map(([, expression]) => this.trace(expression, { module, key: "" })));
    });
  }
}
