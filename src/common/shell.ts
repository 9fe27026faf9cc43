/** One word of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^\w[\w./:#@+=-]*$|^[./-][\w./-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
