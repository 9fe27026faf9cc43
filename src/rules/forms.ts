/** What a string or a name looks like, for rules that have to guess. */

export const isUuid = (text: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text);

export const isArmId = (text: string): boolean =>
  /^\/(subscriptions\/[\da-f-]{36}|providers\/microsoft\.)(\/|$|\w)/i.test(text);

export interface Arn {
  readonly region: string;
  readonly account: string;
  readonly resource: string;
}

export function parseArn(text: string | undefined): Arn | undefined {
  const [, region = "", account = "", resource] = /^arn:[\w-]+:[\w-]+:([\w-]*):([\w-]*):(.+)$/s.exec(text ?? "") ?? [];
  return resource === undefined ? undefined : { region, account, resource };
}

/** What follows the last slash or colon of an identifier. */
export function lastSegment(text: string): string {
  return text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf(":")) + 1);
}

/** An attribute that holds a name which someone chose, and no word of the service's. */
export function holdsName(name: string): boolean {
  const isServiceWord =
    /(^|_)(sku|tier|region|location|zone|engine|family|plan|charset|collation|character_set|size)_name$/.test(name);
  return (
    !isServiceWord &&
    /(^|_)(names?|username|user|login|owner|key|path|prefix|bucket|table|database|schema|topic|queue|title|alias)$/.test(
      name,
    )
  );
}

/** A word from a fixed set, such as `Standard` or `IPV4_ONLY`. */
export const isEnumWord = (text: string): boolean => /^[A-Za-z][\w.-]{0,40}$/.test(text) && !/\d{3}/.test(text);

/** A word that services use for "nothing chosen". */
export function soundsDefault(text: string): boolean {
  return /^(default|none|disabled|off|auto(matic)?|standard|basic|unspecified|not_?set|null|false|0|0s|\w+_(unspecified|default|none))$/i.test(
    text,
  );
}
