import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { once } from "../common/collections.ts";

/** The part of secretlint's interface that its scanners use. Its own engine is asynchronous, and they are not. */
interface Scanner {
  readonly meta: { readonly id: string };
  create(
    context: { createTranslator(): () => undefined; report(): void },
    options: object,
  ): { file?(source: { content: string; ext: string }): unknown };
}

/** No rule sees more than a window, so the time is linear whatever its pattern. The overlap holds any token whole. */
const WINDOW = 8192;
const OVERLAP = 2048;
/** Every token that the rules know has such a run, and most values have none. */
const LONG_WORD = /[\w+/=-]{20}/;

const scanner = once(() => {
  let reports = 0;
  const context = { createTranslator: () => () => undefined, report: () => reports++ };
  // One rule obeys `secretlint-disable` comments, and a plan's text gives no orders.
  const handlers = (rules as readonly Scanner[])
    .filter(({ meta }) => !meta.id.endsWith("-filter-comments"))
    .map((rule) => rule.create(context, {}));
  return (content: string): boolean => {
    const earlier = reports;
    for (const handler of handlers) handler.file?.({ content, ext: "" });
    return reports > earlier;
  };
});

/** Whether secretlint's recommended rules find a credential in the text. */
export function holdsKnownToken(text: string): boolean {
  for (let start = 0; start < text.length; start += WINDOW - OVERLAP) {
    const window = text.slice(start, start + WINDOW);
    if (LONG_WORD.test(window) && scanner()(window)) return true;
  }
  return false;
}
