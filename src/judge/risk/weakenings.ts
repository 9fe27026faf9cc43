import type { Catalog } from "../../catalog/catalog.ts";
import { matches } from "../../catalog/pattern.ts";
import { cached, groupBy, once } from "../../common/collections.ts";
import { formatPath, names } from "../../plan/path.ts";
import type { Action, ResourceChange } from "../../plan/plan.ts";
import { child, isNull, isZero, stringAt, textOf, UNKNOWN, type Maybe, type Path } from "../../plan/value.ts";
import type { Message } from "../../messages/message.ts";
import { WEAKENS } from "../../messages/risk.ts";
import { siteOf } from "../../rules/site.ts";
import type { Cause, Finding } from "../finding.ts";
import type { Lookup } from "../lookup.ts";
import type { Move } from "../moves/compare.ts";
import type { Moves } from "../moves/moves.ts";
import { differencesOf, type Subjects } from "../subject.ts";
import { expiryRules } from "./expiry-rules.ts";
import { GUARDS } from "./guards.ts";
import { openedPorts } from "./open-ports.ts";
import { madePublic } from "./public-access.ts";
import { isShorter } from "./retention.ts";
import { isOn, switchesOf } from "./safeguards.ts";
import { changedSettings, type Setting } from "./settings.ts";

/** A safeguard that a change turns off. The path is empty where the whole resource is the safeguard. */
export interface Weakening {
  readonly path: Path;
  readonly summary: Message;
  readonly before?: Maybe;
  readonly after?: Maybe;
  /** On a renamed resource: its delete and its create as one update, and how the two differ. */
  readonly asUpdate?: { readonly resource: ResourceChange; readonly findings: readonly Finding[] };
}

/** The attributes by which other resources name one. */
const NAMES = ["id", "arn", "name", "bucket", "cluster_identifier"];
const PLACES = ["region", "project", "instance_name"];
const EDITED: Cause = { verdict: "real", confidence: "high", rule: "edit", roots: [], follows: [] };

function shortened({ path, before, after, facts }: Setting): Message {
  const [old, count] = [Number(textOf(before)), Number(textOf(after))];
  const noun = facts.text("keeps");
  const data = { path: names(path), before, after, count };
  if (facts.get("retention") === "none" && (after === undefined || count === 0))
    return (noun === "backups" ? WEAKENS.backups : WEAKENS.notKept)(data);
  if (noun === undefined || !(count > 0)) return (isNull(before) ? WEAKENS.expires : WEAKENS.shorter)(data);
  if (!(old > 0)) return WEAKENS.expiresInDays(data);
  if (noun === "backups") return WEAKENS.backupDays(data);
  return noun === "logs" ? WEAKENS.logDays(data) : WEAKENS.recoveryDays({ ...data, noun });
}

function summaryOf(setting: Setting): Message | undefined {
  const { before, after, facts } = setting;
  const path = names(setting.path);
  const all = switchesOf(setting);
  const wasOn = before === undefined ? undefined : all.find((one) => isOn(one, before));
  if (wasOn && !all.some((one) => isOn(one, after))) return wasOn.guard.removed?.({ path });
  const expires = (value: Maybe): boolean =>
    facts.all("expires").some((wanted) => (wanted === true ? !isZero(value) : wanted === value));
  if (expires(after) && !expires(before)) return WEAKENS.expires({ path });
  const meaning = facts.get("retention");
  return meaning !== undefined && isShorter(before, after, meaning) ? shortened(setting) : undefined;
}

/** What a change of a resource's values weakens. */
export function weakenedSettings(catalog: Catalog, resource: ResourceChange): Weakening[] {
  const { widened, disabled } = expiryRules(catalog, resource);
  const own = changedSettings(catalog, resource).flatMap((setting) => {
    const { path, before, after } = setting;
    // What a new object leaves unset may well get its old value again.
    if (resource.action === "replace" && isNull(after)) return [];
    const isDisabled = disabled.some(([name, index]) => name === path[0] && index === path[1]);
    const summary = isDisabled ? undefined : summaryOf(setting);
    return summary ? [{ path, summary, before, after }] : [];
  });
  const reported = new Set(own.map(({ path }) => formatPath(path)));
  const rules = widened
    .filter(({ path }) => !reported.has(formatPath(path)))
    .map(({ how, ...one }) => ({
      ...one,
      summary: (how === "enabled" ? WEAKENS.ruleEnabled : WEAKENS.ruleWidened)({ path: names(one.path) }),
    }));
  return [...own, ...rules];
}

interface Named {
  readonly name: string;
  readonly owner: ResourceChange;
}

/** A name is unique only within a type and a place. */
function isOwner(owner: ResourceChange, setting: ResourceChange, types: string): boolean {
  const isApart = (key: string): boolean => {
    const [one, other] = [owner, setting].map(({ before, after }) => stringAt(before ?? after, key));
    return one !== undefined && other !== undefined && one !== other;
  };
  return matches(types, owner.type) && !PLACES.some(isApart);
}

/** Finds the safeguards that the changes of one plan turn off. */
export class Weakenings {
  readonly #served = new Map<string, ReadonlySet<Maybe>>();

  constructor(
    private readonly lookup: Lookup,
    private readonly subjects: Subjects,
    private readonly moves: Moves,
  ) {}

  readonly #created = once(() => this.#byName("create"));
  readonly #deleted = once(() => this.#byName("delete"));

  of(resource: ResourceChange): Weakening[] {
    const { catalog } = this.subjects;
    const { action, type, before, after, deposed } = resource;
    if (action === "update" || action === "replace") return this.#ofUpdate(resource);
    if (deposed !== undefined || this.moves.byOrigin.has(resource)) return [];
    const move = this.moves.byTarget.get(resource);
    if (move) return this.#ofRename(move);
    const facts = catalog.at(type, "", before ?? after);
    const link = facts.text("acts-on");
    const target = link === undefined ? undefined : stringAt(before ?? after, link);
    const goesWithTarget = (named: ReadonlyMap<Maybe, readonly Named[]>): boolean =>
      named.get(target)?.some(({ owner }) => isOwner(owner, resource, facts.text("part-of") ?? "")) ?? false;
    if (action === "create")
      return target === undefined || goesWithTarget(this.#created())
        ? this.#opened(resource)
        : this.#ofUpdate(resource);
    if (action !== "delete" || goesWithTarget(this.#deleted())) return [];
    const isLast = link !== undefined && facts.has("serves") && !this.#isServed(type, link, target);
    const summary = isLast ? WEAKENS.lastInstance : GUARDS.get(facts.text("guards") ?? "")?.deleted;
    return summary ? [{ path: [], summary }] : [];
  }

  #ofUpdate(resource: ResourceChange): Weakening[] {
    return [...weakenedSettings(this.subjects.catalog, resource), ...this.#opened(resource)];
  }

  #opened(resource: ResourceChange): Weakening[] {
    const { catalog } = this.subjects;
    return [...openedPorts(catalog, resource), ...madePublic(catalog, this.lookup, resource)];
  }

  #ofRename({ from: { address, before, beforeSensitive }, to }: Move): Weakening[] {
    const resource: ResourceChange = { ...to, action: "replace", previousAddress: address, before, beforeSensitive };
    const found = this.#ofUpdate(resource);
    if (found.length === 0) return [];
    const subject = this.subjects.plain(resource);
    const findings = differencesOf(subject)
      .filter(({ kind }) => kind !== "unknown")
      .map((one): Finding => ({ ...EDITED, site: siteOf(subject, one) }));
    return found.map((one) => ({ ...one, asUpdate: { resource, findings } }));
  }

  /** The objects, as against the settings of others, that have an action. */
  #byName(action: Action): ReadonlyMap<Maybe, readonly Named[]> {
    const named = this.lookup.changes
      .filter((one) => one.action === action && !this.subjects.catalog.knows(one.type, "acts-on"))
      .flatMap((owner) =>
        NAMES.flatMap((key) => stringAt(owner.before ?? owner.after, key) ?? []).map((name) => ({ name, owner })),
      );
    return groupBy(named, ({ name }) => name);
  }

  #isServed(type: string, link: string, target: string | undefined): boolean {
    const served = cached(this.#served, type, () => new Set(this.lookup.valuesOf(type).map((one) => child(one, link))));
    // Text does not list the instances that stay.
    return this.lookup.plan.format !== "json" || served.has(target) || served.has(UNKNOWN);
  }
}
