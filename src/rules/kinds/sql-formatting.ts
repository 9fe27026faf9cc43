import { defineRule, onString } from "../rule.ts";

const STATEMENT = /^\s*(create|alter|drop|grant|select|with|insert|merge)\s/i;
/** Quoted text and comments are kept whole. An unclosed one runs to the end. */
const TOKEN = String.raw`'''[^]*?(?:'''|$)|"""[^]*?(?:"""|$)|\$\$[^]*?(?:\$\$|$)|'[^'\\]*(?:\\[^][^'\\]*)*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|\x60[^\x60]*\x60?|(?:--|#|\/\/)[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[\p{L}\p{N}_.@]+|[<>=!|:]+|\S`;

export const sqlFormatting = defineRule({
  id: "sql-formatting",
  inLiteral: () => true,
  canonical: onString((text) => {
    if (!STATEMENT.test(text)) return undefined;
    const tokens: string[] = text.match(new RegExp(TOKEN, "gu")) ?? [];
    return (tokens.at(-1) === ";" ? tokens.slice(0, -1) : tokens).join("\n");
  }),
});
