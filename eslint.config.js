import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import * as regexp from "eslint-plugin-regexp";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Data flows one way: each folder of src/ may import only the folders listed for it. */
const MAY_IMPORT = {
  plan: [],
  input: ["plan", "source", "report"],
  source: ["plan"],
  diff: ["plan"],
  catalog: ["plan"],
  rules: ["plan", "diff", "catalog"],
  config: ["plan", "input", "catalog", "rules", "report"],
  report: ["plan", "catalog"],
  analysis: ["plan", "diff", "catalog", "rules", "source", "config", "report"],
  collect: ["plan", "input", "source", "config", "report", "analysis", "render"],
  gate: ["report", "config"],
  render: ["report"],
  github: ["report", "config", "gate"],
};

/** The steps between reading and publishing do no I/O. */
const PURE = ["plan", "diff", "catalog", "rules", "report", "analysis", "gate", "render"];
const IO = "^(node:(fs|child_process|https?|net|process)|@actions/|@octokit/)";

const folders = readdirSync(new URL("src", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const banned = [...new Set([...folders, ...Object.keys(MAY_IMPORT)])].filter(
    (other) => other !== folder && !allowed.includes(other),
  );
  const patterns = [
    { regex: `^(\\.\\./)+(${banned.join("|")})/`, message: `${folder}/ may import only: ${allowed.join(", ")}.` },
    { regex: "^(\\.\\./)+(run|cli|action)\\.ts$", message: "Nothing imports an entry." },
    ...(PURE.includes(folder) ? [{ regex: IO, message: `${folder}/ does no I/O.` }] : []),
    // Renderers see only the Report, which is already redacted.
    ...(folder === "render"
      ? [{ regex: "/report/(?!(schema|prose|queries)\\.ts$)", message: "A renderer sees only the Report." }]
      : []),
  ];
  return { files: [`src/${folder}/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
});

export default defineConfig(
  { ignores: ["dist", "test/fixtures", ".cache"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["test/**/*.ts", "scripts/**/*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["src/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { regexp },
    rules: {
      // A plan's text is anyone's, so no pattern may take more than linear time.
      "regexp/no-super-linear-backtracking": ["error", { report: "potential" }],
      "regexp/no-super-linear-move": ["error", { report: "potential" }],
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  layers,
);
