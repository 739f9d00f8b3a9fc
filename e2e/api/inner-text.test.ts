// What a conversation link shows of one turn, with real LangGraph.js. All that the user never saw holds "backstage".
import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { FakeListChatModel } from "@langchain/core/utils/testing";
import { Annotation, Command, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Runglass } from "@/sdk/src";
import { runPath } from "../support/client";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";

let site: LocalSite, sharer: Member, runglass: Runglass;
let threads = 0;

beforeAll(async () => {
  site = await LocalSite.start();
  sharer = await site.member("bodies");
  runglass = new Runglass({ url: site.url, key: (await site.ingest()).token });
});
afterAll(() => site.close());

const [ASKED, REPLY, INNER] = ["Where is my parcel?", "It is in Bern.", "Words from backstage"];
const KEYS = "question answer finalAnswer response safeResponse output moderated result content feedback blocked";
const EXTRA_KEYS = "language department log responseType toolResponse spoken error";
const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  ...Object.fromEntries(`${KEYS} ${EXTRA_KEYS}`.split(" ").map((key) => [key, Annotation()])),
});

const user = (content: unknown) => ({ role: "user", content });
const says = (content: string) => ({ messages: [{ role: "assistant", content }] });

/** Nodes in a row, each of which makes one update. */
function graph(...updates: object[]) {
  const nodes = updates.map((update, at): [string, () => object] => [`step${at}`, () => update]);
  return new StateGraph(State).addSequence(nodes).addEdge("__start__", "step0").compile();
}

async function shown(runnable, ...inputs: unknown[]) {
  const options = { thread: `thread-${++threads}`, user: "caller", agent: "support" };
  const traces = inputs.map(() => runglass.trace("Turn", options));
  for (const [at, input] of inputs.entries()) {
    await runnable.invoke(input, { callbacks: [traces[at]], runName: "support" });
    expect(await runglass.flush(45_000)).toBe(true);
  }
  const link = await share(sharer, traces[0].runId, "bodies", { view: "conversation", thread: true });
  const { turns } = await link.json(`${runPath(traces[0].runId)}/conversation`);
  return turns.map(({ text, missing }) => text ?? missing);
}

const asked = { messages: [user(ASKED)] };

test.each([
  ["a final answer after a draft", [{ answer: INNER }, { feedback: INNER }, { finalAnswer: REPLY }]],
  ["an answer from a query's rows", [{ result: INNER }, { answer: REPLY }]],
  ["an answer after the agents' talk", [says(INNER), { answer: REPLY }]],
  ["a reply that was graded and let through", [{ response: REPLY }, { feedback: INNER, blocked: false }]],
  ["a reply to a critic who speaks as a user", [says(INNER), { messages: [user("More backstage")] }, says(REPLY)]],
  ["a reply that was labelled", [says(REPLY), { language: "Brazilian Portuguese", department: "Customer Care" }]],
  ["a reply that was logged", [says(REPLY), { log: `${INNER}.`, result: "ok" }]],
  ["a reply beside its type and its tool's", [{ response: REPLY, responseType: "faq", toolResponse: INNER }]],
  ["structured output", [says(JSON.stringify({ reasoning: INNER, answer: REPLY }))]],
  ["structured output in a fence", [says(`\`\`\`json\n${JSON.stringify({ why: INNER, reply: REPLY })}\n\`\`\``)]],
  ["a reply after reasoning", [says(`<reasoning>${INNER}</reasoning>\n${REPLY}`)]],
  ["a reply after reasoning that its template began", [says(`${INNER}\n</think>\n\n${REPLY}`)]],
])("a link has only the user's part of %s", async (_, updates) => {
  expect(await shown(graph(...updates), asked)).toEqual([ASKED, REPLY]);
});

test.each([
  ["a guardrail wrote under another key", [{ response: INNER }, { moderated: REPLY }]],
  ["a guardrail wrote in a command", [{ response: INNER }, new Command({ update: { moderated: REPLY } })]],
  ["a guardrail wrote a message", [{ answer: INNER }, says(REPLY)]],
  ["a guardrail wrote beside the messages", [says(INNER), { output: REPLY }]],
  ["a guardrail wrote a word", [{ response: INNER }, { moderated: "[removed]" }]],
  ["a guardrail wrote a short result", [{ response: INNER }, { result: "Not allowed" }]],
  ["a guardrail wrote an error", [{ response: INNER }, { error: "Against policy" }]],
  ["a later sentence has a key of no known kind", [{ response: INNER }, { spoken: "无法回答。" }]],
  ["a guardrail only said no", [{ response: INNER }, { blocked: true }]],
  ["one node wrote two replies", [{ response: INNER, safeResponse: REPLY }]],
  ["a critic spoke last", [says(REPLY), says(INNER)]],
  ["only a document was found", [{ content: INNER }]],
  ["structured output has no reply", [says(JSON.stringify({ next: "FINISH", reason: INNER }))]],
  ["reasoning stands inside it", [says(`Well. <thinking>${INNER}</thinking> ${REPLY}`)]],
])("a link withholds the reply where %s, also inside a function", async (_, updates) => {
  const agent = graph(...updates);
  const around = RunnableLambda.from((input: object, config) => agent.invoke(input, config));
  expect(await shown(agent, asked)).toEqual([ASKED, "unclear"]);
  expect(await shown(around, asked)).toEqual([ASKED, "unclear"]);
});

test("a function that picks the reply from its graph's state settles which it is", async () => {
  const agent = graph({ response: INNER }, { moderated: REPLY });
  const around = RunnableLambda.from(async (input: object, config) => (await agent.invoke(input, config))["moderated"]);
  expect(await shown(around, asked)).toEqual([ASKED, REPLY]);
});

test("a supervisor's reply after a hand-back is shown, and a critic's after its tool is not", async () => {
  const calls = (id: string) => [
    { role: "assistant", content: "", tool_calls: [{ id, name: "transfer", args: {} }] },
    { role: "tool", content: INNER, tool_call_id: id },
  ];
  const supervised = new StateGraph(State)
    .addNode("lead", ({ messages }) => (messages.length > 1 ? says(REPLY) : { messages: calls("out") }))
    .addNode("clerk", () => ({ messages: [...says(INNER).messages, ...calls("back")] }))
    .addNode("checker", () => says("Checked backstage"))
    .addEdge("__start__", "lead")
    .addConditionalEdges("lead", ({ messages }) => (messages.length > 3 ? "__end__" : "checker"))
    .addEdge("checker", "clerk")
    .addEdge("clerk", "lead");
  expect(await shown(supervised.compile(), asked)).toEqual([ASKED, REPLY]);
  const checked = graph(says(REPLY), { messages: calls("check") }, says(INNER));
  expect(await shown(checked, asked)).toEqual([ASKED, "unclear"]);
});

test("a model's words under a key that may hold a document are shown, though the program signed them", async () => {
  const model = new FakeListChatModel({ responses: [REPLY] });
  const signed = new StateGraph(State)
    .addNode("sign", async (_, config) => ({ result: `${(await model.invoke(ASKED, config)).text} Ann` }))
    .addEdge("__start__", "sign");
  expect(await shown(signed.compile(), asked)).toEqual([ASKED, `${REPLY} Ann`]);
});

/** Nodes in a row that each say something, the last of them the reply. */
function team(names: string[]) {
  const nodes = names.map((name, at): [string, () => object] => [
    name,
    () => says(at < names.length - 1 ? INNER : REPLY),
  ]);
  return new StateGraph(State).addSequence(nodes).addEdge("__start__", names[0]).compile();
}

test.each([
  ["triage billing", REPLY],
  ["acknowledge agent", REPLY],
  ["researcher writer", REPLY],
  ["triage summarise", "unclear"],
  ["triage billing tone", "unclear"],
  ["writer grade_answer", "unclear"],
])("where the nodes %s speak in turn, a link has: %s", async (names, text) => {
  expect(await shown(team(names.split(" ")), asked)).toEqual([ASKED, text]);
});

test.each([
  [true, REPLY],
  [false, "unclear"],
])("a lead that speaks right after its worker is shown only if it hands over by a tool: %s", async (hasTool, text) => {
  const transfer = tool(() => INNER, { name: "transfer" });
  const led = new StateGraph(State)
    .addNode("lead", async ({ messages }, config) => {
      if (messages.length > 1) return says(REPLY);
      if (hasTool) await transfer.invoke("clerk", config);
      return {};
    })
    .addNode("clerk", () => says(INNER))
    .addEdge("__start__", "lead")
    .addConditionalEdges("lead", ({ messages }) => (messages.length > 1 ? "__end__" : "clerk"))
    .addEdge("clerk", "lead");
  expect(await shown(led.compile(), asked)).toEqual([ASKED, text]);
});

test("a run's answer is its state's final one, though the tracer ends the run with the draft", async () => {
  const trace = runglass.trace();
  await graph({ answer: INNER }, { finalAnswer: REPLY }).invoke(asked, { callbacks: [trace] });
  expect(await runglass.flush(45_000)).toBe(true);
  expect((await sharer.json(runPath(trace.runId))).answer).toBe(REPLY);
});

const replier = RunnableLambda.from(() => REPLY);

test.each([
  { messages: [user(ASKED), user(INNER)] },
  { messages: [user(ASKED), { role: "context", content: INNER }] },
  { messages: [user([INNER, ASKED].map((text) => ({ type: "text", text })))] },
  { messages: [user(`Context: ${INNER}\n\nQuestion: ${ASKED}`)] },
  { messages: [user(`${INNER}\n\n## User question\n${ASKED}`)] },
  { messages: [user(`<documents>${INNER}</documents> ${ASKED}`)] },
  { messages: [user(`Answer from the following context. ${INNER} ${ASKED}`)] },
  { question: INNER, ...asked },
  { task: INNER, text: ASKED },
  { text: INNER, utterance: ASKED },
])("a link withholds the user's message in %j", async (input) => {
  expect(await shown(replier, input)).toEqual(["unclear", REPLY]);
});

test.each([
  { messages: [user(INNER), { role: "assistant", content: INNER }, user(ASKED)] },
  { prompt: INNER, user_query: ASKED },
  { system: INNER, prompt: ASKED },
  { text: ASKED, language: "Brazilian Portuguese", customer: "Ann Lee" },
  { query: ASKED, messages: [user(`${INNER}. ${ASKED}`)] },
  { input: ASKED, context: INNER },
  { question: ASKED, ...asked },
])("a link has the user's message in %j", async (input) => {
  expect(await shown(replier, input)).toEqual([ASKED, REPLY]);
});

test("a message that follows an earlier turn's unanswered one is shown", async () => {
  const again = { messages: [user(ASKED), user("Hello?")] };
  expect(await shown(replier, asked, again)).toEqual([ASKED, REPLY, "Hello?", REPLY]);
});
