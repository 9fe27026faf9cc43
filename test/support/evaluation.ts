import { evaluate } from "../../src/hcl/expressions/evaluate.ts";
import { parseExpression } from "../../src/hcl/parse/body.ts";
import { LimitReached } from "../../src/hcl/scope.ts";
import { Invalid } from "../../src/hcl/values/value.ts";

/** A scope with these names, which stops after so many steps. */
export function scopeWith(names = {}, limit = 1_000_000) {
  let spent = 0;
  return {
    resolve(name) {
      if (!Object.hasOwn(names, name)) throw new Invalid();
      return names[name];
    },
    spend(steps) {
      if ((spent += steps) > limit) throw new LimitReached();
    },
  };
}

export const valueOf = (text, scope = scopeWith()) => evaluate(parseExpression(text), scope);
