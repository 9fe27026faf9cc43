/** A file that the bundle holds compressed. Each call unpacks it. */
declare module "*?packed" {
  const bytes: () => Buffer;
  export default bytes;
}
