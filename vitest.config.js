import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Fuzzing, and inputs that are as large as plansift allows. */
const SCALE = "test/**/*.scale.test.ts";

export default defineConfig({
  test: {
    // The default leaves one core idle, which is half of a small runner.
    maxWorkers: availableParallelism(),
    globalSetup: "test/support/run-folder.ts",
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/e2e/**", SCALE],
          testTimeout: 120_000,
          // Loading the source, the catalog and GitHub's API description for each file would cost more than the tests.
          isolate: false,
        },
      },
      { test: { name: "scale", include: [SCALE], testTimeout: 120_000, isolate: false } },
      {
        test: { name: "e2e", include: ["test/e2e/**/*.test.ts"], testTimeout: 600_000, hookTimeout: 600_000 },
      },
    ],
  },
});
