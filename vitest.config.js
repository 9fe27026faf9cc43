import { readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

/** Does for the tests what scripts/bundle.js does for the bundles. */
const base64Bytes = {
  name: "base64-bytes",
  enforce: "pre",
  resolveId: (id) => (id.endsWith("?base64") ? `\0${id}` : undefined),
  load(id) {
    if (!id.endsWith("?base64")) return undefined;
    const file = new URL(`node_modules/${id.slice(1, -"?base64".length)}`, import.meta.url);
    return `export default "${readFileSync(file, "base64")}";`;
  },
};

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [base64Bytes],
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/e2e/**"], testTimeout: 120_000 },
      },
      {
        plugins: [base64Bytes],
        test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
