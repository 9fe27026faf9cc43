// The start of each bundle. `packed` and `main` are filled in by scripts/bundle.js.
// It is valid both as CommonJS, which Node starts sooner, and as an ES module, so a copy runs in any folder.
/* global packed, main */
(async () => {
  const load = typeof require === "function" ? require : (await import("node:module")).createRequire(process.execPath);
  // Each part is the comment in a function, which V8 skips much faster than it reads a string.
  const bytes = (name) => load("node:zlib").inflateRawSync(Buffer.from(/\/\/(.*)/.exec(packed(name))[1], "base64"));
  const modules = new Map();
  const library = (name) => {
    if (!modules.has(name)) {
      const module = { exports: {} };
      modules.set(name, module);
      load("node:vm").compileFunction(String(bytes(name)), ["module", "exports", "require", "__parts"], {
        filename: name,
      })(module, module.exports, load, parts);
    }
    return modules.get(name).exports;
  };
  // Stands for `import.meta.url`, from which the libraries find only Node's own modules, so any file will do.
  const parts = { bytes, library, url: load("node:url").pathToFileURL(process.execPath).href };
  await main(load, parts);
})();
