// The start of each bundle. `packed` and `main` are filled in by scripts/bundle.js.
// It is valid both as CommonJS, which Node starts sooner, and as an ES module, so a copy runs in any folder.
/* global packed, main */
(async () => {
  const builtIn =
    typeof require === "function" ? require : (await import("node:module")).createRequire(process.execPath);
  // Each part is the comment in a function, which V8 skips much faster than it reads a string.
  const bytes = (name) =>
    builtIn("node:zlib").inflateRawSync(Buffer.from(String(packed(name)).slice("()=>{//".length, -2), "base64"));
  // Stands for `import.meta.url`, from which the libraries find only Node's own modules, so any file will do.
  const url = () => builtIn("node:url").pathToFileURL(process.execPath).href;
  const modules = new Map();
  const start = (name, code) => {
    const module = { exports: {} };
    modules.set(name, module);
    code(module, module.exports, load, { bytes, url });
  };
  const load = (name) => {
    if (modules.has(name)) return modules.get(name).exports;
    if (packed(name) === undefined) return builtIn(name);
    const parameters = ["module", "exports", "require", "__parts"];
    start(name, builtIn("node:vm").compileFunction(String(bytes(name)), parameters, { filename: name }));
    return load(name);
  };
  start("./main.js", main);
})();
