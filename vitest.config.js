import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { defineConfig } from "vitest/config";

/** Does for the tests what scripts/bundle.js does for the bundles. */
const packed = {
  name: "packed",
  enforce: "pre",
  resolveId(id, importer) {
    if (!id.endsWith("?packed")) return undefined;
    return `\0${encodeURIComponent(join(dirname(importer), id.slice(0, -"?packed".length)))}?packed`;
  },
  load(id) {
    if (!id.endsWith("?packed")) return undefined;
    const file = JSON.stringify(decodeURIComponent(id.slice(1, -"?packed".length)));
    return `import { readFileSync } from "node:fs"; export default () => readFileSync(${file});`;
  },
};

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small runner.
    maxWorkers: availableParallelism(),
    projects: [
      {
        plugins: [packed],
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/e2e/**"], testTimeout: 120_000 },
      },
      {
        plugins: [packed],
        test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
