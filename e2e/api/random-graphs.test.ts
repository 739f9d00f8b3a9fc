// Real LangGraph.js over random graphs, under each way that programs keep a conversation's history.
import { setTimeout as sleep } from "node:timers/promises";
import { AIMessage, HumanMessage, RemoveMessage } from "@langchain/core/messages";
import { Annotation, END, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { withoutResent } from "@/lib/outline/tree/transcript";
import { Runglass } from "@/sdk/src";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import { startScriptedModel } from "../support/scripted-model";
import { chatModel, forecaster } from "../support/tracer";

let site: LocalSite, viewer, runglass: Runglass, model;
let threads = 0;

beforeAll(async () => {
  site = await LocalSite.start();
  viewer = await site.member("bodies");
  runglass = new Runglass({ url: site.url, key: (await site.ingest()).token });
  model = await startScriptedModel(({ messages, tools }) =>
    tools && messages.at(-1)?.role !== "tool"
      ? { toolCalls: ["Lisbon", "Porto"].map((city) => ({ name: "get_weather", args: { city } })) }
      : { text: `Reply to ${messages.at(-1)?.content} after ${messages.length}` },
  );
});
afterAll(() => Promise.all([site.close(), model.stop()]));

const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  notes: Annotation({ reducer: (all, more) => ({ ...all, ...more }), default: () => ({}) }),
});

const ask = (prompt) => chatModel(model.url).invoke(prompt);

/** Each stage's nodes, which run side by side. `isSlow` picks the branch that reaches its model last. */
const STAGES = {
  classify: () => ({
    classify: async ({ messages }) => ({ notes: { kind: (await ask(`Classify: ${messages.at(-1).text}`)).text } }),
  }),
  parallel: (isSlow) => ({
    "look things up": async () => {
      const found = await Promise.all(
        ["docs", "orders"].map(async (place, at) => (await sleep(isSlow(at) ? 2 : 0), ask(place))),
      );
      return { notes: { found: found.map(({ text }) => text) } };
    },
    "check the account": async () => ({ notes: { account: (await ask("account")).text } }),
  }),
  trim: () => ({
    trim: ({ messages }) => ({ messages: messages.slice(0, -1).map(({ id }) => new RemoveMessage({ id })) }),
  }),
  reply: () => ({ reply: async ({ messages }) => ({ messages: [await ask(messages)] }) }),
  agent: () => ({ agent: forecaster(model.url).compile() }),
  guard: () => ({
    guard: ({ messages }) => ({ messages: [new AIMessage({ id: messages.at(-1).id, content: "I cannot say." })] }),
  }),
  title: () => ({ title: async () => ({ notes: { title: (await ask("Give this a title")).text } }) }),
};

function graphOf(stages, checkpointer, slow) {
  const graph = new StateGraph(State);
  let before = [START];
  for (const stage of stages) {
    const nodes = Object.entries(STAGES[stage]((at) => at === slow));
    for (const [name, node] of nodes) graph.addNode(name, node).addEdge(before.length > 1 ? before : before[0], name);
    before = nodes.map(([name]) => name);
  }
  return graph.addEdge(before[0], END).compile({ name: "Front Desk", checkpointer });
}

const KEPT = { checkpointer: 0, full: Infinity, trimmed: 2, none: 0 };

async function converse({ stages, policy, turns }, slow) {
  const graph = graphOf(stages, policy === "checkpointer" ? new MemorySaver() : undefined, slow);
  const configurable = { thread_id: `thread-${++threads}` };
  const runs = [];
  let history = [];
  for (const said of turns) {
    const trace = runglass.trace();
    const messages = [...(KEPT[policy] ? history.slice(-KEPT[policy]) : []), new HumanMessage(said)];
    const answer = (await graph.invoke({ messages }, { callbacks: [trace], configurable })).messages.at(-1).text;
    history = [...history, new HumanMessage(said), new AIMessage(answer)];
    runs.push({ id: trace.runId, said, answer });
  }
  expect(await runglass.flush(45_000)).toBe(true);
  return runs;
}

const stages = fc
  .tuple(
    fc.shuffledSubarray(["classify", "parallel", "trim"]),
    fc.constantFrom("reply", "agent"),
    fc.shuffledSubarray(["guard", "title"]),
  )
  .map((parts) => parts.flat());
const turns = fc.array(fc.constantFrom("Book a table", "yes", "yes", "8pm"), { minLength: 2, maxLength: 3 });

test.each(Object.keys(KEPT))(
  "with history %s, the answer, the transcript and the comparison are true",
  async (policy) => {
    const conversations = fc.record({ stages, turns, policy: fc.constant(policy) });
    await fc.assert(
      fc.asyncProperty(conversations, async (conversation) => {
        const [runs, again] = [await converse(conversation, 0), await converse(conversation, 1)];
        let previous;
        for (const [at, { id, said, answer }] of runs.entries()) {
          expect(await viewer.run(id)).toMatchObject({ status: "completed", answer, answer_from: "run" });
          const { exchanges } = await viewer.json(`${runPath(id)}/exchanges`);
          expect(exchanges).toMatchObject([{ answer }]);
          const shown = withoutResent(exchanges[0].input, previous?.answer ? [] : (previous?.input ?? []));
          expect(shown).toEqual([[{ type: "text", text: said }]]);
          previous = exchanges[0];

          const { pairs, run_differences } = await viewer.json(
            `/api/compare?left=default/${id}&right=default/${again[at].id}`,
          );
          expect(pairs.length).toBeGreaterThan(conversation.stages.length);
          expect([pairs.filter(({ differences }) => differences.length > 0), run_differences]).toEqual([[], []]);
        }
        const { turns } = await viewer.json(`${runPath(runs[0].id)}/conversation?thread=1`);
        expect(turns.map(({ text }) => text)).toEqual(runs.flatMap(({ said, answer }) => [said, answer]));
      }),
      { seed: 20, numRuns: 3, endOnFailure: true },
    );
  },
);
