/** Encoded, so that no key can end the HTML comment or run into the next field. */
export function markerStart(key: string): string {
  return `<!-- plansift:v1 key=${encodeURIComponent(key).replaceAll("%2F", "/")} `;
}

export function withMarker(markdown: string, key: string, sha = "unknown"): string {
  return `${markerStart(key)}sha=${sha} -->\n${markdown.trimEnd()}`;
}

/** The commit that a comment of ours is about, if its run knew. */
export function markedSha(body: string): string | undefined {
  return /^<!-- plansift:v1 key=\S* sha=([\da-f]{7,64}) /i.exec(body)?.[1];
}

/** What a reader sees of a comment of ours. GitHub's editor saves CRLF. */
export function withoutMarker(body: string): string {
  return body
    .replaceAll("\r\n", "\n")
    .replace(/^.*\n?/, "")
    .trimEnd();
}

/** Of any version and any author: a person's token may have written our comment. */
export const hasMarker = (body: string): boolean => /^[ \t]*<!-- plansift:/m.test(body);
