const MAX_LABEL_LENGTH = 200;

/** Names each of a file's plans by its label or its position. One that is alone has the file's name. */
export function withNames<T extends { readonly label?: string | undefined }>(
  fileName: string,
  parts: readonly T[],
): Map<string, T> {
  const named = new Map<string, T>();
  for (const part of parts) {
    const { label } = part;
    const stem = label === undefined ? fileName : `${fileName}#${label.slice(0, MAX_LABEL_LENGTH)}`;
    let name = parts.length === 1 ? fileName : label === undefined ? `${stem}#1` : stem;
    for (let position = 2; named.has(name); position++) name = `${stem}#${position}`;
    named.set(name, part);
  }
  return named;
}
