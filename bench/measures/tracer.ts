// The time that each tracer adds to a graph of 200 steps, both sending to one local site.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { awaitAllCallbacks } from "@langchain/core/callbacks/promises";
import { AIMessage } from "@langchain/core/messages";
import type { RunnableConfig } from "@langchain/core/runnables";
import { LangChainTracer } from "@langchain/core/tracers/tracer_langchain";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { Client } from "langsmith";
import { Runglass } from "runglass-sdk";
import { startRunglass, using, type Runglass as Server } from "../support/explorer";
import { percentile, timed } from "../support/measure";
import { atMost, type Row } from "../support/row";

const STEPS = 200;
const WARM_UP_ROUNDS = 1;
const ROUNDS = 5;
const TEXT = "The agent thinks about the next thing to do. ".repeat(5);

// LangChain would add a tracer of its own to every round, and send to its hosted service.
for (const name in process.env) if (/^LANG(SMITH|CHAIN)_/.test(name)) Reflect.deleteProperty(process.env, name);

interface Traced {
  config: RunnableConfig;
  /** Gives the run's id, once the site holds it. */
  deliver(): Promise<string | undefined>;
}

interface Sample {
  graphMs: number;
  cpuMs: number;
}

async function runGraph(isGrowing: boolean, config: RunnableConfig): Promise<void> {
  let steps = 0;
  await new StateGraph(MessagesAnnotation)
    .addNode("think", () => {
      steps++;
      return { messages: [new AIMessage({ content: TEXT, id: isGrowing ? `m${steps}` : "m" })] };
    })
    .addEdge(START, "think")
    .addConditionalEdges("think", () => (steps < STEPS ? "think" : END))
    .compile()
    .invoke({ messages: ["Go"] }, { ...config, recursionLimit: STEPS + 1 });
}

async function compareTracers({ site, engineer }: Server): Promise<Row[]> {
  const key = (await site.ingest()).token;
  const runglass = new Runglass({ url: site.url, key, stream: true });
  const client = new Client({ apiUrl: `${site.url}/langsmith`, apiKey: key });

  const tracers: (() => Traced)[] = [
    () => ({ config: {}, deliver: async () => undefined }),
    () => {
      const trace = runglass.trace("Benchmark");
      return { config: { callbacks: [trace] }, deliver: () => runglass.flush(120_000).then(() => trace.runId) };
    },
    () => {
      const runId = randomUUID();
      const deliver = (): Promise<string> =>
        awaitAllCallbacks()
          .then(() => client.awaitPendingTraceBatches())
          .then(() => runId);
      return { config: { runId, callbacks: [new LangChainTracer({ client })] }, deliver };
    },
  ];

  async function sample(isGrowing: boolean, { config, deliver }: Traced): Promise<Sample> {
    const before = process.cpuUsage();
    const graphMs = await timed(() => runGraph(isGrowing, config));
    const id = await deliver();
    const { user, system } = process.cpuUsage(before);
    if (id !== undefined) {
      const { status, steps } = await engineer.run(id);
      assert.deepEqual([status, steps > STEPS], ["completed", true]);
    }
    return { graphMs, cpuMs: (user + system) / 1000 };
  }

  const rows: Row[] = [];
  for (const isGrowing of [false, true]) {
    const rounds: Sample[][] = [];
    for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
      const samples: Sample[] = [];
      // Each goes first in turn, so that none always follows the same other's garbage.
      for (let turn = round; turn < round + tracers.length; turn++) {
        const index = turn % tracers.length;
        samples[index] = await sample(isGrowing, tracers[index]?.() ?? assert.fail());
      }
      if (round >= WARM_UP_ROUNDS) rounds.push(samples);
    }

    for (const [figure, words] of [
      ["graphMs", "time added to the graph"],
      ["cpuMs", "CPU added, delivery included"],
    ] as const) {
      const [bare = NaN, ours = NaN, theirs = NaN] = tracers.map((_, index) =>
        percentile(
          rounds.map((samples) => samples[index]?.[figure] ?? NaN),
          0.5,
        ),
      );
      const work = `Tracer, ${isGrowing ? "growing" : "small"} state: ${words} (untraced: ${Math.round(bare)} ms)`;
      rows.push(atMost(1, { work, unit: "ms", ours: ours - bare, other: ["LangSmith", theirs - bare] }));
    }
  }
  return rows;
}

export async function* measureTracer(): AsyncGenerator<Row> {
  yield* await using(startRunglass(), compareTracers);
}
