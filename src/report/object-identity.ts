import { cursorAt } from "../diff/diff.ts";
import type { JudgedChange } from "../judge/judge.ts";
import type { Lookup } from "../judge/lookup.ts";
import { familyOf, homeOf, isParent, namePathsOf, plannedProviderSetting } from "../judge/moves/identity.ts";
import { formatPath } from "../plan/path.ts";
import type { ResourceChange } from "../plan/plan.ts";
import { entries, isScalar, isZero, stringAt, textOf, valueAt, type Maybe, type Path } from "../plan/value.ts";
import { halfOf } from "../remedies/between-states/halves.ts";
import { parseArn } from "../rules/forms.ts";
import { isFreeText, textKindOfType, textKindWithin } from "../secrets/free-text.ts";
import type { Secrets } from "../secrets/secrets.ts";
import { opensDocument } from "../secrets/prefilter.ts";
import { Places } from "./places.ts";
import { HIDDEN, isLong } from "./redactor.ts";
import type { IdentityReport } from "./schema.ts";

type Texts = Record<string, string>;

const ID: Path = ["id"];
const HOME: readonly Path[] = [ID, ["arn"], ["region"], ["project"]];
const NAME_TAG: Path = ["tags", "Name"];
const NAMESPACE: Path = ["metadata", 0, "namespace"];

const defined = (pairs: readonly (readonly [string, string | undefined])[]): Texts =>
  Object.fromEntries(pairs.flatMap(([name, text]) => (text ? [[name, text]] : [])));
const hasShown = (texts: Texts): boolean => Object.values(texts).some((text) => text !== HIDDEN);

/** Makes what lets another plan's report recognise an object. It holds only values that the report may show. */
export class Identities {
  readonly #places: Places;

  constructor(
    private readonly lookup: Lookup,
    private readonly secrets: Secrets,
    planName: string,
  ) {
    this.#places = new Places(lookup, secrets, planName);
  }

  of({ resource, rename, risk }: JudgedChange): IdentityReport | undefined {
    const { action, importing, deposed, type, before, after } = resource;
    const isNew = action === "create";
    if (
      this.lookup.plan.format !== "json" ||
      rename ||
      deposed !== undefined ||
      !(isNew || importing || action === "delete")
    )
      return undefined;
    const { catalog } = this.secrets;
    const object = isNew ? after : before;
    const read = (paths: readonly Path[]): Texts =>
      defined(paths.map((path) => [formatPath(path), this.#textAt(resource, object, path)]));
    const shown = (paths: readonly Path[]): Texts =>
      defined(Object.entries(read(paths)).filter(([, text]) => text !== HIDDEN));
    const attributes = entries(object).map(([name]): Path => [name]);
    const namePaths = namePathsOf(catalog, type);
    const names = read(namePaths);
    const id = shown([ID]);
    const named = hasShown(names) || (importing === true && hasShown(id));
    if (!named && !risk.stateful) return undefined;

    // A delete lists all by which a new object could be known, since it cannot tell which of them will be.
    const settings = (paths: readonly Path[]): Texts => ({ ...shown([...paths, NAME_TAG]), ...names });
    let values: Texts;
    if (action === "delete") values = risk.stateful ? settings(attributes) : { ...id, ...names };
    else if (named) values = importing && hasShown(id) ? id : names;
    else values = settings(attributes.filter((path) => this.#isConfigured(resource, path)));
    if (Object.keys(values).length === 0) return undefined;

    const parents = attributes.filter(([name]) => !(String(name) in names) && isParent(catalog, type, String(name)));
    const arn = parseArn(stringAt(before, "arn"));
    // A name such as a bucket's is the same object in every environment.
    const environment = arn?.account === "" ? undefined : this.#places.environmentOf(object);
    return {
      family: familyOf(catalog, type),
      named,
      values,
      scope: { ...this.#home(resource, shown(HOME)), ...shown([...parents, NAMESPACE]) },
      ...(environment && { environment }),
      blocks: halfOf(this.lookup, this.secrets, resource),
    };
  }

  #textAt(resource: ResourceChange, object: Maybe, path: Path): string | undefined {
    const value = valueAt(object, path);
    if (!isScalar(value) || isZero(value)) return undefined;
    if (this.secrets.inValue(resource, cursorAt(resource, path))) return HIDDEN;
    const text = textOf(value);
    if (text === undefined || isLong(text)) return undefined;
    // A document may hold free text.
    const kind = textKindWithin(textKindOfType(resource.type), object, path.at(-1) ?? "", value);
    return isFreeText(kind, text) || opensDocument(text) ? undefined : text;
  }

  /** A default or a flag is the same on many objects, and so tells nothing. */
  #isConfigured(resource: ResourceChange, path: Path): boolean {
    const isFlag = typeof valueAt(resource.after, path) === "boolean";
    return !isFlag && path[0] !== "region" && this.lookup.setting(resource, path).state !== "unset";
  }

  /** The provider's configuration says where a new object will be, unless the object does so itself. */
  #home(resource: ResourceChange, own: Texts): Texts {
    const places = this.#places;
    const isNew = resource.action === "create";
    const configured = (name: string): string | undefined =>
      isNew ? places.shown(plannedProviderSetting(this.lookup, resource, name)) : undefined;
    const home = Object.entries(homeOf(own)).map(([name, text]) => [name, text ?? configured(name)] as const);
    return defined([...home, ["account", isNew ? places.accountOf(resource) : parseArn(own.arn)?.account]]);
  }
}
