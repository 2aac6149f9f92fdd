import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { WAVEWORK_VERSION: JSON.stringify("0.0.0") },
  test: {
    include: ["test/**/*.test.ts", "packages/*/src/**/*.test.ts"],
    exclude: ["**/node_modules/**", "test/fixtures/**"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
