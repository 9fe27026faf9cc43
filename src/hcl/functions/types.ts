import { convert } from "../values/convert.ts";
import { ANY, sizeOf, type Type } from "../values/value.ts";
import { define, structural, type BuiltIn, type Family } from "./define.ts";
import { ANYTHING, nullable, partial, VALUE } from "./parameters.ts";

const conversion = (type: Type): BuiltIn =>
  structural(
    define([nullable(partial(VALUE))], ([value], { scope }) => {
      scope.spend(sizeOf(value));
      return convert(value, type);
    }),
  );

/** Values carry no marks here. */
const unchanged = structural(define([ANYTHING], ([value]) => value));

/** `ephemeralasnull` and `issensitive` are left out, because they depend on marks. */
export const TYPES: Family = {
  nonsensitive: unchanged,
  sensitive: unchanged,
  tobool: conversion({ kind: "bool" }),
  tolist: conversion({ kind: "list", element: ANY }),
  tomap: conversion({ kind: "map", element: ANY }),
  tonumber: conversion({ kind: "number" }),
  toset: conversion({ kind: "set", element: ANY }),
  tostring: conversion({ kind: "string" }),
};
