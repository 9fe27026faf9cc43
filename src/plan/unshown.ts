import { children, isObject, type Maybe } from "./value.ts";

/**
 * Stand-ins for what Terraform's text leaves out. They are strings, so that they pass through the differ and through
 * a JSON document like any other value. Their first character is a noncharacter, which no provider's value holds.
 */
const MARK = "\ufdd0";

/** Unchanged elements of a list, or the key under which an object has its unchanged attributes. */
export const UNCHANGED = `${MARK}unchanged`;

/** `value`: a secret, or something that could not be read. `space`: a text that differs only where it was trimmed. */
export type Unshown = "value" | "space";

/** Two stand-ins are equal only if they have one serial. */
export function unshown(kind: Unshown | "same", serial: string): string {
  return `${kind === "same" ? UNCHANGED : MARK + kind} ${serial}`;
}

export const isStandIn = (text: string): boolean => text.includes(MARK);

/** Serials depend on how the text was read, so nothing that is stored may depend on them. */
export const withoutSerials = (text: string): string => text.replace(/\ufdd0[^"\\]*/g, "?");

export function holdsUnshown(value: Maybe, kind: Unshown): boolean {
  return typeof value === "string"
    ? value.includes(MARK + kind)
    : children(value).some((inner) => holdsUnshown(inner, kind));
}

export const hidesAttributes = (value: Maybe): boolean => isObject(value) && Object.hasOwn(value, UNCHANGED);
