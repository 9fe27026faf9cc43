import { groupBy, uniqueBy } from "../../common/collections.ts";
import { convert, equals, typeOf, unify } from "../values/convert.ts";
import { ANY, bool, compareStrings, identityOf, integer, mapping, sequence, type HclValue } from "../values/value.ts";
import { define, invalid, type Family } from "./define.ts";
import {
  LIST,
  listOf,
  MAPPING,
  ORDERED,
  SEQUENCE,
  STRING,
  STRING_LIST,
  stringList,
  TEXTS,
  VALUE,
} from "./parameters.ts";

const BOOL_LIST = listOf({ kind: "bool" });
const isTrue = (value: HclValue): boolean => value.kind === "bool" && value.value;

export const COLLECTIONS: Family = {
  alltrue: define([BOOL_LIST], ([{ elements }]) => bool(elements.every(isTrue))),
  anytrue: define([BOOL_LIST], ([{ elements }]) => bool(elements.some(isTrue))),
  compact: define([STRING_LIST], ([{ elements }]) =>
    sequence(
      "list",
      elements.filter((one) => one.kind === "string" && one.value !== ""),
      STRING,
    ),
  ),
  contains: define([SEQUENCE, VALUE], ([{ elements }, value]) => bool(elements.some((one) => equals(one, value)))),
  distinct: define([LIST], ([{ elements, elementType }]) =>
    sequence("list", uniqueBy(elements, identityOf), elementType),
  ),
  index: define([ORDERED, VALUE], ([{ elements }, value]) => {
    const at = elements.findIndex((one) => equals(one, value));
    return at < 0 ? invalid() : integer(at);
  }),
  matchkeys: define([LIST, LIST, LIST], ([values, keys, searched]) => {
    const type = unify([typeOf(keys), typeOf(searched)]) ?? invalid();
    if (values.elements.length !== keys.elements.length) invalid();
    const identities = (list: HclValue): string[] => SEQUENCE.read(convert(list, type)).elements.map(identityOf);
    const wanted = new Set(identities(searched));
    const matches = identities(keys).map((key) => wanted.has(key));
    return sequence(
      "list",
      values.elements.filter((_, at) => matches[at]),
      values.elementType ?? ANY,
    );
  }),
  sort: define([TEXTS], ([texts]) => stringList(texts.sort(compareStrings))),
  transpose: define([MAPPING], ([{ attributes }]) => {
    const pairs = [...attributes].flatMap(([key, list]) => TEXTS.read(list).map((text) => ({ key, text })));
    const groups = [...groupBy(pairs, ({ text }) => text)];
    const entries = groups.map(([text, group]) => [text, stringList(group.map(({ key }) => key))] as const);
    return mapping("map", entries, { kind: "list", element: STRING });
  }),
};
