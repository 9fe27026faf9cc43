import { defineRule, onString } from "./rule.ts";

const STATEMENT = /^\s*(create|alter|drop|grant|select|with|insert|merge)\s/i;
/** Quoted text and comments are kept whole. An unclosed one runs to the end. */
const TOKEN =
  /'''[^]*?(?:'''|$)|"""[^]*?(?:"""|$)|\$\$[^]*?(?:\$\$|$)|'[^'\\]*(?:\\[^][^'\\]*)*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|`[^`]*`?|(?:--|#|\/\/)[^\r\n]*|\/\*[^]*?(?:\*\/|$)|[\p{L}\p{N}_.@]+|[<>=!|:]+|\S/gu;

export const sqlFormatting = defineRule({
  id: "sql-formatting",
  summary: "Only the space between the words of the SQL differs.",
  mattersWhen: "The text itself is hashed or compared.",
  canonical: onString((text) => {
    if (!STATEMENT.test(text)) return undefined;
    const tokens: string[] = text.match(TOKEN) ?? [];
    return (tokens.at(-1) === ";" ? tokens.slice(0, -1) : tokens).join("\n");
  }),
});
