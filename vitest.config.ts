import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
  test: {
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,app,sdk/src}/**/*.test.ts"] } },
      { extends: true, test: { name: "integration", include: ["e2e/**/*.test.ts"] } },
    ],
  },
});
