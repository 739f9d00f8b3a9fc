import assert from "node:assert/strict";
import { runPath } from "../../e2e/support/client";
import { MIB } from "../../lib/errors/limits";
import { codingAgentLoad, langGraphLoad } from "../support/coding-agent";
import { ingest, startRunglass, using, type Explorer, type Runglass } from "../support/explorer";
import { medians, timed, usageDuring } from "../support/measure";
import { withMlflow } from "../support/mlflow";
import { atMost, figure, under, type Row } from "../support/row";
import type { Load } from "../support/workload";

const CALLS = 300;

interface Figures {
  cpu: number;
  mib: number;
  firstOutlineMs: number;
  outlineMs: number;
}

async function measureRun(explorer: Explorer, load: Load, send: () => Promise<unknown>): Promise<Figures> {
  const emptyBytes = await explorer.diskBytes();
  const { cpuSeconds } = await usageDuring(explorer.pid, send);
  const mib = ((await explorer.diskBytes()) - emptyBytes) / MIB;
  const readOutline = (): Promise<number> => timed(() => explorer.readOutline(load));
  const firstOutlineMs = await readOutline();
  const [outlineMs = NaN] = await medians(3, readOutline);
  return { cpu: cpuSeconds, mib, firstOutlineMs, outlineMs };
}

async function sendToLangSmith({ site, headers }: Runglass, { requests }: Load): Promise<void> {
  const key = headers.authorization?.replace("Bearer ", "") ?? "";
  for (const body of requests) {
    const response = await fetch(`${site.url}/langsmith/runs/batch`, {
      method: "POST",
      headers: { "x-api-key": key, "content-type": "application/json" },
      body,
    });
    assert.equal(response.status, 202, await response.text());
  }
}

/** The last model call, which holds the whole history. */
async function lastPayloadMs({ engineer }: Runglass, { lastTraceId }: Load): Promise<number> {
  const items = await engineer.items(`${runPath(lastTraceId)}/feed?level=usage`);
  const path = `${runPath(lastTraceId)}/events/${items.findLast(({ event }) => event === "model_called")?.seq}`;
  const [ms = NaN] = await medians(11, () =>
    timed(async () => assert.ok((await engineer.text(path)).length > 300_000)),
  );
  return ms;
}

function onRunglass(
  load: Load,
  send: (runglass: Runglass) => Promise<unknown>,
): Promise<Figures & { payloadMs: number }> {
  return using(startRunglass(), async (runglass) => {
    const figures = await measureRun(runglass, load, async () => {
      await send(runglass);
      await runglass.check(load);
      await runglass.settled([load]);
    });
    return { ...figures, payloadMs: await lastPayloadMs(runglass, load) };
  });
}

function sentIn({ requests }: Load): string {
  return figure(requests.reduce((sum, { length }) => sum + length, 0) / MIB, "MiB");
}

export async function* measureCodingAgent(): AsyncGenerator<Row> {
  const load = codingAgentLoad("coder", CALLS);
  const ours = await onRunglass(load, (runglass) => ingest(runglass, load, 1));
  const mlflow = await withMlflow((explorer) => measureRun(explorer, load, () => ingest(explorer, load, 1)));
  const work = `Coding agent, ${CALLS} calls, ${sentIn(load)} sent: CPU`;
  yield atMost(1 / 2, { work, unit: "s", ours: ours.cpu, other: ["MLflow", mlflow?.cpu] });
  yield atMost(1 / 60, {
    work: "Its disk, search included",
    unit: "MiB",
    ours: ours.mib,
    other: ["MLflow", mlflow?.mib],
  });
  yield { work: "Reading its outline first, which verifies it in full", ours: figure(ours.firstOutlineMs, "ms") };
  yield atMost(1 / 30, {
    work: "Reading its outline again",
    unit: "ms",
    ours: ours.outlineMs,
    other: ["MLflow", mlflow?.outlineMs],
  });
  yield under(50, "Reading its last call's payload", ours.payloadMs, "ms");

  const halfLoad = codingAgentLoad("half", CALLS / 2);
  const half = await onRunglass(halfLoad, (runglass) => ingest(runglass, halfLoad, 1));
  yield atMost(2.2, {
    work: "Its disk against half the calls",
    unit: "MiB",
    ours: ours.mib,
    other: [`${CALLS / 2} calls`, half.mib],
  });

  const graphLoad = langGraphLoad("graph", CALLS);
  const graph = await onRunglass(graphLoad, (runglass) => sendToLangSmith(runglass, graphLoad));
  yield {
    work: `The same agent in LangGraph, through LangSmith's protocol, ${sentIn(graphLoad)} sent: CPU and disk`,
    ours: `${figure(graph.cpu, "s")}, ${figure(graph.mib, "MiB")}`,
  };
  yield {
    work: "Its outline first and again, and its last call's payload",
    ours: [graph.firstOutlineMs, graph.outlineMs, graph.payloadMs].map((ms) => figure(ms, "ms")).join(", "),
  };
}
