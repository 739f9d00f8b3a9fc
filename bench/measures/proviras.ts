import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import path from "node:path";
import { startRunglass, using, type Runglass } from "../support/explorer";
import { startHelper, type HelperServer } from "../support/helper-server";
import { medians, timed } from "../support/measure";
import { atMost, figure, type Row } from "../support/row";

const STEPS = 200;
const NEXT = "node_modules/next/dist/bin/next";
const BASELINE = "bench/baselines/next-route";

async function post(url: string, body: object, agentId = ""): Promise<Record<string, string>> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", "x-agent-id": agentId },
    body: JSON.stringify(body),
  });
  assert.ok(response.ok, `${url} answered ${response.status}`);
  return (await response.json()) as Record<string, string>;
}

/** As the Proviras SDK does it: one request after another, each step naming the reply to its parent. */
async function postSteps(url: string, agentId?: string): Promise<void> {
  let parentTraceId: string | undefined;
  for (let index = 0; index < STEPS; index++) {
    const now = new Date().toISOString();
    const llmCall = {
      model: "gpt-4o-mini",
      messages: [{ role: "user", content: `Question ${index}. `.repeat(30) }],
      responseContent: "An answer.",
      inputTokens: 90,
      outputTokens: 4,
    };
    const step = {
      stepId: randomUUID(),
      name: "agent",
      status: "success",
      startedAt: now,
      completedAt: now,
      latencyMs: 1,
      parentTraceId,
    };
    const { traceId } = await post(
      url,
      index % 4 === 3 ? { ...step, runType: "llm", llmCall } : { ...step, runType: "chain" },
      agentId,
    );
    parentTraceId ??= traceId;
  }
}

async function onRunglass({ site, engineer }: Runglass, agentId: string, query = ""): Promise<number> {
  const sessionId = randomUUID();
  await post(
    `${site.url}/api/agent/session`,
    { sessionId, agentId, taskDescription: "Many steps", startedAt: new Date().toISOString(), surface: "api" },
    agentId,
  );
  const ms = await timed(() => postSteps(`${site.url}/api/agent/session/${sessionId}/trace${query}`, agentId));
  assert.equal((await engineer.run(sessionId)).steps, STEPS);
  return ms;
}

function startBaseline(dataDir: string): Promise<HelperServer> {
  const env = { NEXT_TELEMETRY_DISABLED: "1", BASELINE_DATABASE: path.join(dataDir, "baseline.db") };
  execFileSync(process.execPath, [NEXT, "build", BASELINE], { env: { ...process.env, ...env }, stdio: "pipe" });
  return startHelper((port) => ({
    command: process.execPath,
    args: [NEXT, "start", BASELINE, "--hostname", "127.0.0.1", "--port", String(port)],
    env,
  }));
}

export async function* measureProviras(): AsyncGenerator<Row> {
  const [ours = NaN, empty, routed = NaN] = await using(startRunglass(), (runglass) =>
    using(startBaseline(runglass.site.dataDir), async (baseline) => {
      const userId = (await runglass.site.ingest()).token;
      const { agentId = "" } = await post(`${runglass.site.url}/api/agent/register`, { userId, name: "bench" });
      return medians(
        7,
        () => onRunglass(runglass, agentId),
        () => timed(() => postSteps(`${baseline.url}/row`)),
        // An address with a query takes no shortcut.
        () => onRunglass(runglass, agentId, "?share="),
      );
    }),
  );
  yield atMost(3, {
    work: "200 Proviras steps, one after another",
    unit: "ms",
    ours,
    other: ["empty Next route", empty],
  });
  yield {
    work: "The same, against those steps through Next's routing",
    ours: figure(ours, "ms"),
    against: `routed: ${figure(routed, "ms")}`,
    ratio: ours / routed,
  };
}
