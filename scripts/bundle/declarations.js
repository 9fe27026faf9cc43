// Writes the library's types out in full. tsc's own declarations would import zod, which is not installed with it.
import { join } from "node:path";
import { format } from "prettier";
import ts from "typescript";
import { ROOT } from "./compile.js";

export async function declarations(input) {
  const { config } = ts.readConfigFile(join(ROOT, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ROOT);
  const program = ts.createProgram([join(ROOT, input)], options);
  const checker = program.getTypeChecker();
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(join(ROOT, input))))
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));
  const isFunction = ({ flags }) => Boolean(flags & ts.SymbolFlags.Function);
  const names = new Map(
    exported.filter((one) => !isFunction(one)).map((one) => [checker.getDeclaredTypeOfSymbol(one), one.name]),
  );

  function comment(symbol) {
    const lines = ts.displayPartsToString(symbol.getDocumentationComment(checker)).split("\n");
    if (lines.length > 1) return `/**\n${lines.map((line) => ` * ${line}\n`).join("")} */\n`;
    return lines[0] ? `/** ${lines[0]} */\n` : "";
  }

  const member = (symbol) =>
    `${comment(symbol)}${symbol.name}${symbol.flags & ts.SymbolFlags.Optional ? "?" : ""}: ${written(checker.getTypeOfSymbol(symbol))};`;
  const written = (type) => names.get(type) ?? inFull(type);

  function inFull(type) {
    if (type.isUnion()) {
      // The checker's order depends on what it met first.
      const members = type.types.map(written).sort();
      return [...new Set(members.map((one) => (/^(true|false)$/.test(one) && isBoolean(members) ? "boolean" : one)))]
        .map((one) => `(${one})`)
        .join(" | ");
    }
    if (checker.isArrayType(type)) {
      const prefix = type.symbol.name === "ReadonlyArray" ? "readonly " : "";
      return `${prefix}(${written(checker.getTypeArguments(type)[0])})[]`;
    }
    if (!(type.flags & ts.TypeFlags.Object) || type.getCallSignatures().length > 0)
      return checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
    const values = type.getStringIndexType();
    return values ? `Record<string, ${written(values)}>` : `{\n${type.getProperties().map(member).join("\n")}\n}`;
  }

  function declared(symbol) {
    if (!isFunction(symbol)) return `type ${symbol.name} = ${inFull(checker.getDeclaredTypeOfSymbol(symbol))}`;
    const { parameters, type } = symbol.valueDeclaration;
    return `declare function ${symbol.name}(${parameters.map((one) => one.getText()).join(", ")}): ${type.getText()}`;
  }

  const text = exported.map((symbol) => `${comment(symbol)}export ${declared(symbol)};`).join("\n\n");
  return format(`// Built by scripts/bundle.js from ${input}.\n\n${text}`, { parser: "typescript", printWidth: 120 });
}

const isBoolean = (members) => members.includes("true") && members.includes("false");
