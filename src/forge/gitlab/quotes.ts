/**
 * A test of whether an offset may lie in a `>>>` quote. One that is not closed runs to the end. Where code, HTML or
 * nesting leaves in doubt which marks pair up, all that follows the first counts as quoted.
 */
export function quotedIn(markdown: string): (offset: number) => boolean {
  return (offset) => {
    const before = markdown.slice(0, offset);
    const marks = before.split(/[\r\n]/).filter((line) => line.includes(">>>"));
    if (marks.length === 0) return false;
    return marks.length % 2 === 1 || marks.some((line) => line.trimEnd() !== ">>>") || /```|~~~|\$\$|</.test(before);
  };
}
