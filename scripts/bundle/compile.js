// Compiles one entry to CommonJS chunks: the code that it imports, and apart from that what it loads with `import()`.
import { dirname, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Libraries that a `require()` may load at any moment. Each is compiled by itself, so that nothing else waits for it. */
export const LIBRARIES = /^(ipaddr\.js|undici|yaml)$/;

const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, "/");

/** Leaves `?packed` files and the libraries out of the code, and notes them in `wanted`. */
const leavingOut = (wanted) => ({
  name: "leaving-out",
  resolveId(id, importer) {
    if (importer !== undefined && LIBRARIES.test(id)) {
      wanted.add(id);
      return { id, external: true };
    }
    if (!id.endsWith("?packed")) return null;
    // The path is kept relative so that the checkout's location cannot reach the bundle.
    return `\0${fromRoot(resolve(dirname(importer), id))}`;
  },
  load(id) {
    if (!id.endsWith("?packed")) return null;
    const file = id.slice(1, -"?packed".length);
    wanted.add(file);
    return { code: `export default () => __parts.bytes(${JSON.stringify(file)});`, moduleType: "js" };
  },
});

/** One other character makes Node decode the file slowly. The minifier leaves them in. */
const inAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** `chunks` are by the name under which they are required, and the entry's is `name`. */
export async function compile(input, name) {
  const wanted = new Set();
  const bundler = await rolldown({
    cwd: ROOT,
    input,
    platform: "node",
    // Gives the same paths, and so the same bytes, where node_modules is a link.
    resolve: { symlinks: false },
    transform: { target: "node20", define: { "import.meta.url": "__parts.url()" } },
    // The action imports outright some of what the CLI loads on demand.
    checks: { eval: false, ineffectiveDynamicImport: false },
    preserveEntrySignatures: "allow-extension",
    plugins: [leavingOut(wanted)],
  });
  const { output } = await bundler.generate({
    format: "cjs",
    minify: true,
    comments: false,
    dynamicImportInCjs: false,
    entryFileNames: name.replace("./", ""),
    chunkFileNames: "[name].js",
  });
  await bundler.close();
  return {
    chunks: new Map(output.map(({ isEntry, fileName, code }) => [isEntry ? name : `./${fileName}`, inAscii(code)])),
    inputs: output.flatMap(({ moduleIds }) => moduleIds.filter((id) => !id.startsWith("\0")).map(fromRoot)),
    wanted,
  };
}
