import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import * as regexp from "eslint-plugin-regexp";
import globals from "globals";
import tseslint from "typescript-eslint";

/** Each folder of src/ may import `common`, `plan` and `messages`, and the folders listed for it. These must stand above it, so there is no cycle. */
const MAY_IMPORT = {
  common: [],
  plan: [],
  hcl: [],
  catalog: [],
  diff: [],
  messages: ["diff"],
  "terraform-cli": [],
  read: ["terraform-cli"],
  configuration: ["hcl", "terraform-cli"],
  base: ["hcl", "catalog", "terraform-cli", "configuration"],
  rules: ["diff", "catalog"],
  secrets: ["diff", "catalog"],
  judge: ["hcl", "catalog", "diff", "rules", "configuration"],
  origin: ["hcl", "diff", "configuration", "base", "rules", "judge"],
  remedies: ["hcl", "catalog", "diff", "rules", "configuration", "secrets", "judge", "origin"],
  report: ["hcl", "diff", "read", "rules", "configuration", "secrets", "judge", "origin", "remedies"],
  fix: ["hcl", "terraform-cli", "read", "configuration", "secrets", "judge", "remedies"],
  history: ["catalog", "diff", "read", "rules", "configuration", "secrets", "judge", "origin", "remedies", "report"],
  render: ["report"],
  ci: ["base", "report", "render"],
  settings: ["catalog", "rules", "read", "ci"],
  gate: ["settings", "report"],
  forge: ["base", "ci", "settings", "report", "gate", "render"],
};

/** These see only the Report, which is already redacted. */
const AFTER_REDACTION = ["gate", "render", "ci", "forge"];
/** The steps between reading and publishing do no I/O. */
const PURE = [
  "common",
  "messages",
  "plan",
  "hcl",
  "catalog",
  "diff",
  "rules",
  "secrets",
  "judge",
  "origin",
  "remedies",
  "report",
  "gate",
  "render",
];
const IO = "^(node:(fs|child_process|https?|net|process)|@actions/|@octokit/)";

const folders = readdirSync(new URL("src", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

const layers = Object.entries(MAY_IMPORT).map(([folder, listed], rank) => {
  const below = listed.find((other) => Object.keys(MAY_IMPORT).indexOf(other) >= rank);
  if (below) throw new Error(`${folder}/ may not import ${below}/, which stands below it.`);
  const allowed = ["common", "plan", "messages", ...listed];
  const banned = [...new Set([...folders, ...Object.keys(MAY_IMPORT)])].filter(
    (other) => other !== folder && !allowed.includes(other),
  );
  const patterns = [
    { regex: `^(\\.\\./)+(${banned.join("|")})/`, message: `${folder}/ may import only: ${allowed.join(", ")}.` },
    {
      regex: "^(\\.\\./)+(run(-\\w+)?|examine|host|options|index|cli|action)\\.ts$",
      message: "Nothing imports an entry.",
    },
    ...(PURE.includes(folder) ? [{ regex: IO, message: `${folder}/ does no I/O.` }] : []),
    ...(AFTER_REDACTION.includes(folder)
      ? [
          {
            regex: "/report/(?!(schema|queries|findings|fix-command)\\.ts$)",
            message: "This step sees only the Report.",
          },
        ]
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
