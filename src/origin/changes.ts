import type { Base } from "../base/base.ts";
import { cached, groupBy } from "../common/collections.ts";
import { Memo } from "../configuration/resolve.ts";
import { blocksNamed } from "../hcl/hcl.ts";
import { provenanceOf } from "../hcl/values/value.ts";
import { isProvenReal, type Cause, type Finding } from "../judge/finding.ts";
import type { JudgedChange, JudgedPlan } from "../judge/judge.ts";
import type { Lookup } from "../judge/lookup.ts";
import { JUDGE } from "../messages/judge.ts";
import { ORIGIN } from "../messages/origin.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { causesOf, surelyForces } from "./causes.ts";
import { isIdentical } from "./compare.ts";
import { MAX_CHANGES, type Dependencies } from "./dependencies.ts";
import {
  allEdits,
  anyEdit,
  edit,
  isProvenEdit,
  unknownOrigin,
  unproven,
  whichever,
  type Evidence,
} from "./evidence.ts";
import { unchanged } from "./explain.ts";
import { ofInstance } from "./instances.ts";
import { presenceIn } from "./presence.ts";
import type { ProviderUpgrades } from "./providers.ts";
import type { Sides, Worlds } from "./sides.ts";
import { Statements } from "./statements.ts";
import type { Instance, Trace } from "./trace.ts";
import { ofValue } from "./values.ts";

const TOO_FAR = unknownOrigin(ORIGIN.tooManySources);
const UNTRACED = unknownOrigin(ORIGIN.untraced);

/** Finds who asked for each change of a plan. */
export class Tracer implements Trace {
  readonly lookup: Lookup;
  readonly added: Statements;
  readonly dropped: Statements;
  readonly #judged: ReadonlyMap<ResourceChange, JudgedChange>;
  readonly #byAttribute = new Map<JudgedChange, ReadonlyMap<unknown, readonly Finding[]>>();
  readonly #memo = new Memo<Evidence>(() => TOO_FAR);

  constructor(
    { lookup, changes }: JudgedPlan,
    readonly base: Base,
    readonly worlds: Worlds,
    readonly providers: ProviderUpgrades,
  ) {
    this.lookup = lookup;
    this.#judged = new Map(changes.map((change) => [change.resource, change]));
    this.added = new Statements(worlds.certain.head, worlds.certain.base);
    this.dropped = new Statements(worlds.certain.base, worlds.certain.head);
  }

  /** A guess at the workspace or the var-file counts only if it gives both the stored and the planned value. */
  #inAnyWorld(find: (sides: Sides) => Evidence): Evidence {
    const certain = find(this.worlds.certain);
    if (certain.kind !== "unknown") return certain;
    for (const sides of this.worlds.guessed()) {
      const found = find(sides);
      if (isProvenEdit(found)) return found;
    }
    return certain;
  }

  /** A `moved` block may be at the base already, and then so is the new address. */
  #instanceOf(resource: ResourceChange, sides: Sides): Instance {
    const { address, previousAddress } = resource;
    const isOld = previousAddress !== undefined && !presenceIn(sides.base, previousAddress).absent;
    return { resource, atBase: isOld ? previousAddress : address };
  }

  /** A deleted instance has no planned value that could confirm a guess at the workspace. */
  #needsWorkspace(resource: ResourceChange): boolean {
    const sides = this.worlds.certain;
    const { doubts } = presenceIn(sides.base, this.#instanceOf(resource, sides).atBase);
    return doubts.some(({ gap }) => gap.cause === "workspace");
  }

  ofChange(change: JudgedChange): Evidence {
    return this.#memo.get(change, () => {
      const { resource } = change;
      const { action, reason, deposed } = resource;
      if (action === "unknown") return unknownOrigin(JUDGE.unknownAction);
      if (deposed !== undefined) return { kind: "pending", summary: ORIGIN.deposed(this.base) };
      if (reason === "replace_because_tainted") return { kind: "pending", summary: ORIGIN.tainted(this.base) };
      if (reason === "replace_by_request") return unknownOrigin(ORIGIN.replaceRequested);
      if (action === "update" || action === "replace") return this.#ofCauses(change);
      const statement = action === "create" || action === "delete" ? undefined : this.added.about(resource.address);
      if (statement) return edit(ORIGIN.blockAdded(statement), statement);
      // A move that needs no block comes from a `count` that is added or taken away.
      const own: ResourceChange =
        action === "no-op" ? { ...resource, action: "create", previousAddress: undefined } : resource;
      const find = (sides: Sides): Evidence => ofInstance(this, sides, this.#instanceOf(own, sides));
      return action === "delete" && this.#needsWorkspace(resource) ? find(this.worlds.certain) : this.#inAnyWorld(find);
    });
  }

  #ofCauses(change: JudgedChange): Evidence {
    const { resource, risk } = change;
    const causes = causesOf(change);
    const of = (findings: readonly Finding[]): Evidence[] => findings.map((one) => this.ofFinding(resource, one));
    if (resource.action === "update" && !risk.loss) return anyEdit(of(causes)) ?? this.#ofBody(resource);
    // Beside a real change that surely forces the replacement, a spurious or a doubtful one decides nothing.
    const real = causes.filter(isProvenReal);
    const deciding = of(real.some((one) => surelyForces(change, one)) ? real : causes);
    const triggers = resource.reason === "replace_by_triggers" ? [this.#ofTriggers(change)] : [];
    return allEdits([...deciding, ...triggers]) ?? this.#ofBody(resource);
  }

  #ofTriggers({ resource, outcome }: JudgedChange): Evidence {
    const sides = this.worlds.certain;
    const blocks = [sides.head.block(resource.address), sides.base.block(this.#instanceOf(resource, sides).atBase)];
    const [head, base] = blocks.map(
      (one) => one && blocksNamed(one, "lifecycle")[0]?.attributes.get("replace_triggered_by"),
    );
    const found = this.ofRoots(outcome);
    const isEdited = head && JSON.stringify(head.expression) !== JSON.stringify(base?.expression);
    return isEdited && found.kind !== "edit"
      ? unproven(edit(ORIGIN.edited({ name: "replace_triggered_by" }), head))
      : found;
  }

  /** For a change in which the plan shows no difference, all of its arguments are compared. */
  #ofBody(resource: ResourceChange): Evidence {
    const sides = this.worlds.certain;
    const [head, base] = [sides.head.body(resource.address), sides.base.body(this.#instanceOf(resource, sides).atBase)];
    const from = sides.dependencies(provenanceOf(sides.planned.body(resource.address)));
    const upgrade = sides.upgrades.around(this.lookup.parse(resource.address).module) ?? from.upgrade;
    if (upgrade) return upgrade;
    if (!isIdentical(head, base)) return unknownOrigin(ORIGIN.causeNotShown);
    if (from.changes.length > 0) return unproven(this.ofUpstream(from));
    return this.providers.of(resource) ?? unchanged(from, this.base);
  }

  ofFinding(resource: ResourceChange, finding: Finding): Evidence {
    return this.#memo.get(finding, () =>
      this.#inAnyWorld((sides) => {
        const instance = this.#instanceOf(resource, sides);
        if (!presenceIn(sides.base, instance.atBase).absent) return ofValue(this, sides, instance, finding);
        const statement = this.added.about(resource.address);
        if (statement?.type === "import") return unproven(edit(ORIGIN.blockAdded(statement), statement));
        return (
          sides.upgrades.around(this.lookup.parse(resource.address).module) ??
          unknownOrigin(ORIGIN.notDeclared(this.base))
        );
      }),
    );
  }

  /** What follows some of a resource's differences is asked for only if they all are. */
  #ofSome(resource: ResourceChange, findings: readonly Finding[]): Evidence | undefined {
    return whichever(
      findings.map((finding) => this.ofFinding(resource, finding)),
      ORIGIN.partlyEdited(resource),
    );
  }

  #ofRoot(root: ResourceChange): Evidence {
    return this.#memo.get(root, () => {
      const change = this.#judged.get(root);
      if (change === undefined) return UNTRACED;
      const isUpdate = root.action === "update" && !change.risk.loss;
      return (isUpdate ? this.#ofSome(root, causesOf(change)) : undefined) ?? this.ofChange(change);
    });
  }

  ofRoots({ roots, verdict, confidence }: Cause): Evidence {
    const found = allEdits(roots.map((root) => this.#ofRoot(root))) ?? UNTRACED;
    // What is only unknown for now was not asked to change.
    return verdict === "real" && confidence === "low" ? unproven(found) : found;
  }

  ofUpstream({ changes }: Dependencies): Evidence {
    if (changes.length > MAX_CHANGES) return TOO_FAR;
    const all = changes.map(({ resource, attribute }) => {
      const change = this.#judged.get(resource);
      if (change === undefined) return UNTRACED;
      const own = this.#findingsIn(change, attribute);
      const found = own.length > 0 && this.#memo.get(own, () => this.#ofSome(resource, own) ?? UNTRACED);
      return found || (resource.action === "update" ? unproven(this.#ofRoot(resource)) : this.ofChange(change));
    });
    return allEdits(all) ?? UNTRACED;
  }

  /** The differences in one attribute. */
  #findingsIn(change: JudgedChange, attribute: string): readonly Finding[] {
    const group = (): Map<unknown, Finding[]> =>
      groupBy(
        change.outcome.findings.filter(({ doubtOnly }) => !doubtOnly),
        ({ site }) => site.path[0],
      );
    return cached(this.#byAttribute, change, group).get(attribute) ?? [];
  }

  /** A new object's setting. The base may have the object already, and give it another value. */
  ofSetting(change: JudgedChange, attribute: string): Evidence {
    const { head, base } = this.worlds.certain;
    const { address } = change.resource;
    const found = this.ofChange(change);
    const isEdited =
      found.kind !== "edit" && !isIdentical(head.argument(address, attribute), base.argument(address, attribute));
    return isEdited ? unknownOrigin(ORIGIN.maybeEdited({ attribute })) : found;
  }
}
