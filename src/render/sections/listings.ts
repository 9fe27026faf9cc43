import { groupBy } from "../../common/collections.ts";
import { valueLines } from "../../report/queries.ts";
import type { ValueReport } from "../../report/schema.ts";
import { code, fold, join, line, mark, paragraph, type Line, type Plain } from "../blocks.ts";
import { actionLine, asValue, counted } from "../words.ts";
import { itemName, type Item } from "./view.ts";

/** Creates and deletes: one line says what each thing is, and its values are folded below. */

const NAMES = [
  /^(name|metadata\.name)$/,
  /^(bucket|identifier)$/,
  /^(cluster_identifier|title|account_id|\w+_name|\w*name_prefix)$/,
];
const TELLING =
  /^(engine|\w*(instance|machine|node)_(class|type)|sku\w*|size|type|cidr_blocks?|(from_)?port|role|member|policy_arn|location|runtime|image|hash_key)$/;
const MAX_TELLING = 3;
const MAX_TELLING_LENGTH = 70;
/** With more than this, those of one type share a fold. */
const MAX_UNFOLDED = 12;

/** The paths at which some things of one type differ. */
function variedPaths(items: readonly Item[]): Set<string> {
  const byPath = groupBy(
    items.flatMap(({ change }) => change.values ?? []),
    ({ path }) => path,
  );
  const varies = (same: ValueReport[]): boolean => same.some(({ value }) => value !== same[0]?.value);
  return new Set([...byPath].flatMap(([path, same]) => (varies(same) ? path : [])));
}

/** Its name, and the few attributes that tell it apart. */
function title(values: readonly ValueReport[], varied: ReadonlySet<string>): Line {
  const short = values.filter(({ lines, value, path }) => !lines && (value + path).length <= MAX_TELLING_LENGTH);
  const name = NAMES.map((pattern) => short.find(({ path }) => pattern.test(path))).find(Boolean);
  const isNews = ({ value }: ValueReport): boolean =>
    value !== "false" && value !== "0" && !(name && value.includes(name.value.slice(1, -1)));
  const score = ({ path }: ValueReport): number =>
    Number(TELLING.test(path)) + 2 * Number(varied.has(path) && !/^(id|tags|labels)\b/.test(path));
  const telling = short.filter((one) => isNews(one) && score(one) > 0).sort((a, b) => score(b) - score(a));
  const attributes = telling.slice(0, MAX_TELLING).map(({ path, value }) => code(`${path} = ${value}`));
  return join([name ? code(name.value) : "", asValue(join(attributes))]);
}

export function valuesFold(summary: Line, values: readonly ValueReport[] = []): Plain {
  const blocks: Plain[] = [{ kind: "preformatted", language: "values", lines: valueLines(values) }];
  return values.length > 0 ? { kind: "fold", summary, values: true, blocks } : paragraph(summary);
}

function listing(item: Item, varied: ReadonlySet<string>, note: Line): Plain[] {
  const { change } = item;
  const what = join([change.access ? mark("access") : "", actionLine(change), itemName(item)]);
  return [valuesFold(join([what, title(change.values ?? [], varied), note]), change.values)];
}

/** Deletes first, and the rarer types before the common ones. `noteOn` gives what else there is to say of one. */
export function listingsOf(items: readonly Item[], noteOn: (item: Item) => Line = () => []): Plain[][] {
  const groups = [...groupBy(items, ({ change }) => `${change.action} ${change.type}`).values()];
  const rank = ([first]: Item[]): number =>
    2 * Number(first?.change.action === "create") + Number(!first?.change.access);
  return groups
    .sort((a, b) => rank(a) - rank(b) || a.length - b.length)
    .flatMap((group) => {
      const varied = variedPaths(group);
      const entries = group.map((item) => listing(item, varied, noteOn(item)));
      const [first, second] = group;
      if (!first || !second || items.length <= MAX_UNFOLDED) return entries;
      const summary = line`${actionLine(first.change)} ${counted(group.length, "resource")} of the type ${code(first.change.type)}`;
      const all = [{ kind: "entries", entries } as const];
      return [fold(join([first.change.access ? mark("access") : "", summary]), all)];
    });
}
