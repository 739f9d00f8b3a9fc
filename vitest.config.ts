import { statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig, type TestProjectInlineConfiguration } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// The tracer and the frameworks that it is tried with hook into their process for good, so these get one each.
const WITH_TRACER = "e2e/api/{tracer-*,random-graphs,graph-branches,scores,grpc,audiences}.test.ts";

// A worker starts anew when its project changes, so each project's files stay together. The unit tests are the
// shortest, and fill the end.
const PROJECTS = ["tracer", "integration", "unit"];

// Files that are long for their size. One that began late would run on alone.
const LONGEST = `twins leaks memory instances restarts stored-formats follow bucket killed-jobs real-clients revocation
  captures limits downloads follow-logs password-guessing search-plans command`.split(/\s+/);

function placeOf({ project: { name }, moduleId }: TestSpecification): Record<"project" | "rank" | "size", number> {
  const rank = LONGEST.indexOf(path.basename(moduleId, ".test.ts"));
  return {
    project: PROJECTS.indexOf(name),
    rank: rank === -1 ? LONGEST.length : rank,
    size: statSync(moduleId).size,
  };
}

/** The longest files first, and the same order on every machine, whatever ran there before. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return files
      .map((file) => ({ file, ...placeOf(file) }))
      .sort((left, right) => left.project - right.project || left.rank - right.rank || right.size - left.size)
      .map(({ file }) => file);
  }
}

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
    sequence: { sequencer: LongestFirst },
    globalSetup: "e2e/support/before-run.ts",
    projects: [
      project({ name: "unit", include: ["{lib,app,sdk/src}/**/*.test.ts"] }),
      project({ name: "integration", include: ["e2e/**/*.test.ts"], exclude: [WITH_TRACER] }),
      project({ name: "tracer", include: [WITH_TRACER], isolate: true }),
    ],
  },
});
