import type { Message } from "../../messages/message.ts";
import { RULE } from "../../messages/rules.ts";
import { textOf } from "../../plan/value.ts";
import { defineRule, type Opinion } from "../rule.ts";

const SIZE = /^(\d{1,15}(?:\.\d{1,9})?) ?(?:([KMGTP])i?B?|B)?$/i;
const HOLDS_SIZE = /(^|_)(size|bytes|capacity|memory|ram|storage|disk|quota|space|[kmgt]i?b)(_|$)/;
const STEPS = [1024, 1000].flatMap((base) => [1, 2, 3, 4].map((power) => base ** power));
/** A sector, a kibibyte, a page, a mebibyte and an extent. */
const BLOCK_SIZES = [512, 1024, 4096, 2 ** 20, 2 ** 22];

interface Size {
  readonly amount: number;
  /** Undefined for a bare number. */
  readonly power: number | undefined;
}

function sizeOf(text: string): Size | undefined {
  const [, amount, unit] = SIZE.exec(text) ?? [];
  const power = unit === undefined ? undefined : "KMGTP".indexOf(unit.toUpperCase()) + 1;
  // A small `m` is a thousandth, or a minute.
  return amount === undefined || /\dm$/.test(text) ? undefined : { amount: Number(amount), power };
}

const guess = (strength: Opinion["strength"], reason: Message): Opinion => ({ strength, reason, final: true });

function judgeNumbers(before: number, after: number, isSize: boolean, forces: boolean): Opinion | undefined {
  if (before === after) return undefined;
  if (!Number.isInteger(after) && Math.fround(after) === Math.fround(before)) return guess("likely", RULE.rounded);
  if (!isSize) return undefined;
  if (BLOCK_SIZES.some((blockSize) => after > 100 * blockSize && Math.ceil(after / blockSize) * blockSize === before))
    return guess("likely", RULE.rounded);
  if (!forces) return undefined;
  if (!Number.isInteger(after) && Math.abs(before - after) < 1) return guess("unlikely", RULE.rounded);
  return STEPS.some((step) => before * step === after || after * step === before)
    ? guess("unlikely", RULE.otherUnit)
    : undefined;
}

export const sizeUnits = defineRule({
  id: "size-units",
  compare({ before, after, name, attribute, forces, subject }) {
    const isNumber = typeof before === "number" && typeof after === "number";
    if (isNumber) return judgeNumbers(before, after, HOLDS_SIZE.test(name), forces);
    const [old, fresh] = [sizeOf(textOf(before) ?? ""), sizeOf(textOf(after) ?? "")];
    // Kubernetes tells `G` from `Gi`.
    const isQuantity = subject.type.startsWith("kube") || /(limits|requests)\./.test(attribute);
    if (!old || !fresh || isQuantity || !HOLDS_SIZE.test(name)) return undefined;
    if (old.power === undefined && fresh.power === undefined)
      return judgeNumbers(old.amount, fresh.amount, true, forces);
    const bytes = ({ amount, power }: Size): number[] =>
      (power === undefined ? [0, 1, 2, 3] : [power]).map((one) => amount * 1024 ** one);
    return bytes(old).some((one) => bytes(fresh).includes(one)) ? "likely" : undefined;
  },
});
