import type { Scope } from "../scope.ts";
import { convert, typeOf, unify } from "../values/convert.ts";
import { setOf } from "../values/sets.ts";
import { sameType } from "../values/types.ts";
import { ANY, gapIn, identityOf, sequence, sizeOf, traced, tuple } from "../values/value.ts";
import type { HclValue, Sequence, Type } from "../values/value.ts";
import { define, invalid, structural, undecided, variadic, type Family, type Parameter } from "./define.ts";
import { known, partial, SEQUENCE } from "./parameters.ts";

type Elements = readonly HclValue[];

const SET: Parameter<Sequence> = { read: (value) => SEQUENCE.read(convert(value, { kind: "set", element: ANY })) };

function combine(sets: readonly Sequence[], operation: (a: Elements, b: Elements) => Elements): HclValue {
  const typed = sets.filter(({ elements, elementType = ANY }) => elements.length > 0 || elementType.kind !== "any");
  const types = typed.map(({ elementType = ANY }) => elementType);
  const element = types.length === 0 ? ANY : (unify(types) ?? invalid());
  const converted = sets.map((set) => SEQUENCE.read(convert(set, { kind: "set", element })));
  // Terraform cannot combine sets whose types stay apart, such as one of nothing but null.
  if (converted.some(({ elementType = ANY }) => !sameType(elementType, element))) undecided();
  return setOf(converted.map(({ elements }) => elements).reduce(operation), element);
}

const keeping = (isShared: boolean) => (a: Elements, b: Elements) => {
  const others = new Set(b.map(identityOf));
  return a.filter((one) => others.has(identityOf(one)) === isShared);
};

function elementTypeOf({ kind, elements, elementType = ANY }: Sequence): Type {
  if (kind !== "tuple" || elements.length === 0) return elementType;
  return unify(elements.map(typeOf)) ?? invalid();
}

function setproduct(factors: readonly Sequence[], scope: Scope): HclValue {
  const types = factors.map(elementTypeOf);
  const count = factors.reduce((product, { elements }) => product * elements.length, 1);
  let rows: Elements[] = [];
  if (count > 0) {
    scope.spend(Math.ceil(count * factors.reduce((sum, one) => sum + sizeOf(one) / one.elements.length, 0)));
    rows = factors.reduce<Elements[]>(
      (starts, factor, at) => {
        const elements = factor.elements.map((one) => convert(one, types[at] ?? ANY));
        if (elements.some((one) => !gapIn(one) && !sameType(typeOf(one), types[at] ?? ANY))) undecided();
        return starts.flatMap((start) => elements.map((one) => [...start, one]));
      },
      [[]],
    );
  }
  const type: Type = { kind: "tuple", elements: types };
  const list = sequence("list", rows.map(tuple), type);
  const product = factors.some(({ kind }) => kind === "set") ? setOf(known(list).elements, type) : list;
  return traced(product, ...factors.map(({ from }) => from));
}

export const SETS: Family = {
  setintersection: variadic([SET], SET, (sets) => combine(sets, keeping(true))),
  setproduct: structural(
    variadic([partial(SEQUENCE), partial(SEQUENCE)], partial(SEQUENCE), (factors, { scope }) =>
      setproduct(factors, scope),
    ),
  ),
  setsubtract: define([SET, SET], (sets) => combine(sets, keeping(false))),
  setunion: variadic([SET], SET, (sets) => combine(sets, (a, b) => [...a, ...b])),
};
