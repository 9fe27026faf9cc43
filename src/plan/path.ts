import type { Path } from "./value.ts";

export const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

/** A path as HCL writes it: `index[0].keys`, `tags["a b"]`. */
export function formatPath(path: Path): string {
  const steps = path.map((step, index) => {
    if (typeof step === "number") return `[${step}]`;
    if (!IDENTIFIER.test(step)) return `[${JSON.stringify(step)}]`;
    return index === 0 ? step : `.${step}`;
  });
  return steps.join("");
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.length <= path.length && prefix.every((step, index) => step === path[index]);
}

export function names(path: Path): string[] {
  return path.filter((step) => typeof step === "string");
}

/** The names of a path joined by dots, as the catalog writes an attribute. */
export function dotted(path: Path): string {
  return path.length === 1 && typeof path[0] === "string" ? path[0] : names(path).join(".");
}

/** The words of a snake, kebab or camel case name, in lower case and joined by underscores. */
export function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .toLowerCase();
}
