import assert from "node:assert/strict";
import { rmSync, statSync } from "node:fs";
import path from "node:path";
import which from "which";
import { scratchDir } from "../../e2e/support/command";
import { using, type Explorer } from "./explorer";
import { startHelper } from "./helper-server";
import type { Load } from "./workload";

export const MLFLOW = process.env.RUNGLASS_BENCH_MLFLOW ?? which.sync("mlflow", { nothrow: true });

/** MLflow at its leanest: one worker and no job runner, on SQLite. */
async function startMlflow(command: string): Promise<Explorer> {
  const folder = scratchDir();
  const server = await startHelper((port) => ({
    command,
    args: [
      "server",
      "--host",
      "127.0.0.1",
      "--port",
      String(port),
      "--workers",
      "1",
      "--backend-store-uri",
      "sqlite:///mlflow.db",
    ],
    cwd: folder,
    env: {
      PATH: `${path.dirname(command)}${path.delimiter}${process.env.PATH}`,
      MLFLOW_SERVER_ENABLE_JOB_EXECUTION: "false",
      MLFLOW_DISABLE_TELEMETRY: "true",
      DO_NOT_TRACK: "true",
    },
  }));
  async function readTrace({ lastTraceId, spansPerTrace }: Load): Promise<void> {
    const response = await fetch(
      `${server.url}/api/3.0/mlflow/traces/get?trace_id=tr-${lastTraceId}&allow_partial=true`,
    );
    assert.equal(((await response.json()) as { trace: { spans: unknown[] } }).trace.spans.length, spansPerTrace);
  }
  return {
    pid: server.pid,
    urls: [server.url],
    headers: { "x-mlflow-experiment-id": "0" },
    check: readTrace,
    // Its page draws a trace from the whole of it.
    readOutline: readTrace,
    diskBytes: async () => statSync(path.join(folder, "mlflow.db")).size,
    async close() {
      await server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Undefined where MLflow is not installed, which leaves its column out. */
export async function withMlflow<Result>(work: (mlflow: Explorer) => Promise<Result>): Promise<Result | undefined> {
  return MLFLOW === null ? undefined : using(startMlflow(MLFLOW), work);
}
