// Writes rolldown's output as one file, which runs with nothing beside it.

const NOTICE = "// Built by scripts/bundle.js. Each module starts with its path, and licenses.txt lists the libraries.";

/** Plain CommonJS, which `import` can load too. */
export const asLibrary = ([{ code }]) => `${NOTICE}\n"use strict";\n${code}`;

const part = ({ fileName, code }) => `"./${fileName}"(exports, require) {\n${code}\n},\n`;

/** Each `import()` of the source starts a part, which is set up only if a run gets there. */
export const asProgram = ([first, ...later]) => `#!/usr/bin/env node
${NOTICE}
// This wrapper is valid both as CommonJS and as an ES module, so that a copy of the file runs in any folder.
"use strict";
(async function (requireBuiltin, main, parts) {
	requireBuiltin ??= (await import("node:module")).createRequire(process.execPath);
	const loaded = { "./${first.fileName}": {} };
	function load(name) {
		if (!name.startsWith("./")) return requireBuiltin(name);
		if (!(name in loaded)) parts[name]((loaded[name] = {}), load);
		return loaded[name];
	}
	main(loaded["./${first.fileName}"], load);
})(typeof require === "function" ? require : undefined, (function (exports, require) {
${first.code}
}), {
${later.map(part).join("")}});
`;
