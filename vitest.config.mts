import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { WAVEWORK_VERSION: JSON.stringify("0.0.0") },
  test: {
    projects: [
      { extends: true, test: { name: "all", include: ["test/**/*.test.ts", "packages/*/src/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "on copies",
          include: ["test/run/{approvals,nested-specs,command-tasks,review,review-guards,replacing-tasks}.test.ts"],
          globalSetup: "test/support/copies.ts",
        },
      },
    ],
    exclude: ["**/node_modules/**", "test/fixtures/**"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
