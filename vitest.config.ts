import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";

// The tracer and the frameworks that it is tried with hook into their process for good, so these get one each.
const WITH_TRACER = "e2e/api/{tracer-*,random-graphs,graph-branches,scores,grpc,audiences}.test.ts";

function project(test: TestProjectInlineConfiguration["test"]): TestProjectInlineConfiguration {
  return {
    resolve: { alias: { "@": fileURLToPath(new URL(".", import.meta.url)) } },
    test: {
      isolate: false,
      setupFiles: "e2e/support/before-each-file.ts",
      // These only end a test that hangs. A busy machine takes several times as long as an idle one.
      testTimeout: 600_000,
      hookTimeout: 600_000,
      ...test,
    },
  };
}

export default defineConfig({
  test: {
    // One more than two cores, since a test often waits for a server.
    maxWorkers: 3,
    globalSetup: "e2e/support/before-run.ts",
    projects: [
      project({ name: "unit", include: ["{lib,app,sdk/src}/**/*.test.ts"] }),
      project({ name: "integration", include: ["e2e/**/*.test.ts"], exclude: [WITH_TRACER] }),
      project({ name: "tracer", include: [WITH_TRACER], isolate: true }),
    ],
  },
});
