import { createHash } from "node:crypto";
import { quoted } from "../../../src/hcl/print.ts";

let state = "";

/** What is drawn after this depends only on the name. Set CONSOLE_SEED to try other expressions. */
export function seed(name) {
  state = `${process.env.CONSOLE_SEED ?? ""} ${name}`;
}

export function below(count) {
  state = createHash("sha256").update(state).digest("hex");
  return parseInt(state.slice(0, 8), 16) % count;
}

/** A generator is a function that gives the text of an expression, or a text itself. */
export const draw = (generator) => (typeof generator === "function" ? generator() : generator);
export const oneOf =
  (...generators) =>
  () =>
    draw(generators[below(generators.length)]);
export const words = (text) => oneOf(...text.trim().split(/\s+/));
export const texts = (...all) => oneOf(...all.map(quoted));
export const mostly = (usual, rare) => () => draw(below(12) === 0 ? rare : usual);
export const between = (low, high) => () => String(low + below(high - low + 1));
export const some =
  (generator, max, separator = ", ", min = 0) =>
  () =>
    Array.from({ length: min + below(max - min + 1) }, () => draw(generator)).join(separator);
export const hcl =
  (strings, ...generators) =>
  () =>
    String.raw({ raw: strings }, ...generators.map(draw));
export const quote = (generator) => () => quoted(draw(generator));
