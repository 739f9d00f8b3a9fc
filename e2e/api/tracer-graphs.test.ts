import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnableLambda } from "@langchain/core/runnables";
import { Command, interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { AzureChatOpenAI, ChatOpenAI } from "@langchain/openai";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { conversationOf, documentsOf } from "@/lib/outline/conversation/read";
import { HelpPages } from "@/sdk/example/shop";
import { Runglass, type Trace } from "@/sdk/src";
import { runPath } from "../support/client";
import { SCRIPTED_ANSWER, SCRIPTED_TOTALS, startScriptedModel, type Script } from "../support/scripted-model";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { expectPriced, PRICED_REPLIES } from "../support/priced-replies";
import type { Member } from "../support/site";
import { chatModel, forecaster, MODEL_KEY, QUESTION, readRun } from "../support/tracer";

const LOOP = "agent(gpt-4o-mini) tools(get_weather) agent(gpt-4o-mini)";

let site: LocalSite, viewer: Member, runglass: Runglass;

beforeAll(async () => {
  site = await LocalSite.start();
  viewer = await site.member("bodies");
  runglass = new Runglass({ url: site.url, key: (await site.ingest()).token, stream: true });
});
afterAll(() => site.close());

async function modelUrl(script?: Script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.stop());
  return model.url;
}

async function recorded(trace: Trace) {
  expect(await runglass.flush(45_000)).toBe(true);
  return readRun(viewer, trace.runId);
}

async function drain(stream: Promise<AsyncIterable<unknown>> | AsyncIterable<unknown>) {
  for await (const chunk of await stream) void chunk;
}

const oneNode = (name: string, work: () => unknown) =>
  new StateGraph(MessagesAnnotation).addNode(name, async () => (await work(), {})).addEdge(START, name);

test.each([
  ["invoke", (graph, callbacks) => graph.invoke(QUESTION, { callbacks })],
  ["stream", (graph, callbacks) => drain(graph.stream(QUESTION, { callbacks, streamMode: "messages" }))],
  ["batch", (graph, callbacks) => graph.batch([QUESTION], { callbacks })],
  ["streamEvents v2", (graph, callbacks) => drain(graph.streamEvents(QUESTION, { callbacks, version: "v2" }))],
  ["streamEvents v3", (graph, callbacks) => drain(graph.streamEvents(QUESTION, { callbacks, version: "v3" }))],
])("%s gives the tree, the typed text and the totals", async (_, call) => {
  const trace = runglass.trace("Weather");
  await call(forecaster(await modelUrl()).compile({ name: "forecaster" }), [trace]);

  const { run, shape, pieces } = await recorded(trace);
  expect(shape).toBe(`forecaster(${LOOP})`);
  expect(pieces).toEqual(SCRIPTED_ANSWER.split(/(?= )/));
  expect(run).toMatchObject({ ...SCRIPTED_TOTALS, status: "completed", evidence: "sealed", parts: 1 });
  expect(run).toMatchObject({ title: "Weather", agent: "forecaster", answer: SCRIPTED_ANSWER });
});

test("a run carries its context, and its calls their messages, arguments and settings", async () => {
  const options = { surface: "chat", user: "user-7", tags: ["beta"], metadata: { plan: "team", apiKey: "k" } } as const;
  const trace = runglass.trace("Weather", options);
  const config = { callbacks: [trace], tags: ["eu"], metadata: { shard: 3 }, configurable: { thread_id: "t-1" } };
  await forecaster(await modelUrl())
    .compile()
    .invoke(QUESTION, config);

  const { events, feed } = await recorded(trace);
  expect(events("run_created")[0].data.runglass).toMatchObject({
    surface: "chat",
    platform: "langgraph",
    user: "user-7",
    thread_id: "t-1",
    tags: ["beta", "eu"],
  });
  expect(events("run_created")[0].data.runglass.metadata).toEqual({
    shard: 3,
    plan: "team",
    apiKey: "[credential removed]",
  });
  const [asking, answering] = events("model_called");
  expect(conversationOf(asking.payload).response[0].parts).toMatchObject([
    { name: "get_weather", args: { city: "Lisbon" } },
  ]);
  expect(conversationOf(answering.payload).request.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(answering.data).toMatchObject({
    finish_reason: "stop",
    first_token_ms: expect.any(Number),
    runglass: { provider: "openai", node: "agent" },
  });
  expect(events("tool_called")[0].payload).toEqual({ args: { city: "Lisbon" }, result: "19 C in Lisbon" });
  expect(feed).not.toContain(MODEL_KEY);
});

test("parallel branches type side by side, each into its own step, beside a retriever", async () => {
  let release: () => void;
  let waiting = 0;
  const met = new Promise<void>((resolve) => (release = resolve));
  const url = await modelUrl(({ messages }) => ({
    text: `All about ${messages[0].content} today`,
    usage: { input: 10, output: 4 },
    beforePiece: async (index) => index === 2 && (++waiting === 2 && release(), met),
  }));
  const ask = (topic: string) => async () => ({ messages: [await chatModel(url).invoke(topic)] });
  const graph = oneNode("help", () => new HelpPages().invoke("late parcel"))
    .addNode("rain", ask("rain"))
    .addNode("wind", ask("wind"))
    .addEdge(START, "rain")
    .addEdge(START, "wind");
  const trace = runglass.trace("Branches");
  await graph.compile({ name: "fan" }).invoke(QUESTION, { callbacks: [trace] });

  const { run, shape, texts, events } = await recorded(trace);
  expect(shape).toBe("fan(help(HelpPages) rain(gpt-4o-mini) wind(gpt-4o-mini))");
  expect(texts).toEqual(["All about rain today", "All about wind today"]);
  expect(run).toMatchObject({ input_tokens: 20, output_tokens: 8 });
  const search = events("span_recorded").find(({ data }) => data.runglass.kind === "retriever");
  expect(search.payload.query).toBe("late parcel");
  expect(documentsOf(search.payload)[0]).toMatchObject({ title: "Delivery", score: 1 });
});

test("a subgraph nests under its node, and its tokens count once", async () => {
  const inner = forecaster(await modelUrl()).compile({ name: "forecaster" });
  const graph = new StateGraph(MessagesAnnotation).addNode("research", inner).addEdge(START, "research");
  const trace = runglass.trace("Nested");
  await graph.compile({ name: "planner" }).invoke(QUESTION, { callbacks: [trace] });

  const { run, shape, events } = await recorded(trace);
  expect(shape).toBe(`planner(research(forecaster(${LOOP})))`);
  expect(run).toMatchObject({ ...SCRIPTED_TOTALS, answer: SCRIPTED_ANSWER });
  expect(events("tool_called")[0].data.runglass.node).toBe("research.tools");
});

test("a failing tool that the graph gets over fails only its step", async () => {
  const graph = forecaster(await modelUrl(), () => Promise.reject(new RangeError("no such city")));
  const trace = runglass.trace("Failing tool");
  await graph.compile({ name: "forecaster" }).invoke(QUESTION, { callbacks: [trace] });

  const { run, shape, events } = await recorded(trace);
  expect(shape).toBe("forecaster(agent(gpt-4o-mini) tools(get_weather!) agent(gpt-4o-mini))");
  expect(run).toMatchObject({ ...SCRIPTED_TOTALS, status: "completed", answer: SCRIPTED_ANSWER });
  expect(events("step_failed")).toMatchObject([
    { data: { error: "RangeError: no such city" }, payload: { args: { city: "Lisbon" } } },
  ]);
});

test("a tool that returns its own error fails its step, and keeps the result", async () => {
  const refusal = new ToolMessage({ content: "No station", status: "error", tool_call_id: "call_1" });
  const trace = runglass.trace("Refusing tool");
  await forecaster(await modelUrl(), () => refusal)
    .compile()
    .invoke(QUESTION, { callbacks: [trace] });

  const { run, events } = await recorded(trace);
  expect(run).toMatchObject({ status: "completed", flags: ["step_failed"] });
  expect(events("step_failed")).toMatchObject([
    { data: { error: "ToolError: No station" }, payload: { result: "No station" } },
  ]);
});

test("an error that ends the graph reaches the caller, fails the run and ends the other branch", async () => {
  const error = new TypeError("out of order");
  const graph = oneNode("broken", () => Promise.reject(error))
    .addNode("slow", () => new Promise((resolve) => setTimeout(resolve, 200, {})))
    .addEdge(START, "slow");
  const trace = runglass.trace("Failing graph");
  await expect(graph.compile({ name: "g" }).invoke(QUESTION, { callbacks: [trace] })).rejects.toBe(error);

  const { run, shape } = await recorded(trace);
  expect(shape).toBe("g!(broken! slow!)");
  expect(run).toMatchObject({ status: "failed", error: "TypeError: out of order", parts: 1, answer: null });
});

test("an interrupt is waiting, and the same trace resumes it in the same run", async () => {
  const graph = forecaster(await modelUrl(), (city) => `${interrupt(`Look up ${city}?`)}: 19 C`);
  const agent = graph.compile({ name: "forecaster", checkpointer: new MemorySaver() });
  const trace = runglass.trace("Approval");
  const config = { callbacks: [trace], configurable: { thread_id: "approval-1" } };
  await agent.invoke(QUESTION, config);

  const paused = await recorded(trace);
  expect(paused.run).toMatchObject({ status: "waiting", error: null, input_tokens: 120 });
  expect(paused.shape).toBe("forecaster(agent(gpt-4o-mini) tools?(get_weather?))");
  expect(paused.events("tool_called")[0].payload.interrupts).toMatchObject([{ value: "Look up Lisbon?" }]);

  await agent.invoke(new Command({ resume: "yes" }), config);
  const { run, shape } = await recorded(trace);
  expect(shape).toBe(`${paused.shape} forecaster(tools(get_weather) agent(gpt-4o-mini))`);
  expect(run).toMatchObject({ ...SCRIPTED_TOTALS, status: "completed", parts: 2, answer: SCRIPTED_ANSWER });
});

test("a pause at interruptBefore waits until a later run of its thread", async () => {
  const agent = forecaster(await modelUrl()).compile({ checkpointer: new MemorySaver(), interruptBefore: ["tools"] });
  const [first, second] = [runglass.trace("Ask"), runglass.trace("Resume")];
  await agent.invoke(QUESTION, { callbacks: [first], configurable: { thread_id: "approval-2" } });
  expect((await recorded(first)).run.status).toBe("waiting");

  await agent.invoke(null, { callbacks: [second], configurable: { thread_id: "approval-2" } });
  expect((await recorded(second)).run).toMatchObject({ status: "completed", answer: SCRIPTED_ANSWER });
  expect((await viewer.run(first.runId)).status).toBe("completed");
});

test.each(["interrupt()", "interruptBefore"])(
  "a chain that resumes its inner graph at %s leaves no pause, unless it leaves another",
  async (way) => {
    const send = () => (
      way === "interrupt()" && interrupt("Send?"),
      { messages: [{ role: "assistant", content: "Sent" }] }
    );
    const inner = new StateGraph(MessagesAnnotation)
      .addNode("send", send)
      .addEdge(START, "send")
      .compile({ checkpointer: new MemorySaver(), interruptBefore: way === "interrupt()" ? [] : ["send"] });
    for (const threads of [["resumed"], ["left", "resumed too"]]) {
      const trace = runglass.trace("Around");
      async function work() {
        for (const thread_id of threads) await inner.invoke(QUESTION, { configurable: { thread_id } });
        const decision = way === "interrupt()" ? new Command({ resume: true }) : null;
        return inner.invoke(decision, { configurable: { thread_id: threads.at(-1) } });
      }
      await RunnableLambda.from(work).invoke(QUESTION, { callbacks: [trace] });
      const { status, answer } = (await recorded(trace)).run;
      expect([status, answer]).toEqual(threads.length === 1 ? ["completed", "Sent"] : ["waiting", null]);
    }
  },
);

test("a conversation link has no draft of a graph that paused, wherever the program called it", async () => {
  const say = (content: string) => () => ({ messages: [{ role: "assistant", content }] });
  const graph = new StateGraph(MessagesAnnotation)
    .addSequence({ draft: say("Draft"), send: say("Sent") })
    .addEdge(START, "draft")
    .compile({ checkpointer: new MemorySaver(), interruptBefore: ["send"] });
  async function reply(trace: Trace, thread_id: string, isApproved: boolean) {
    const config = { callbacks: [trace], configurable: { thread_id } };
    const drafted = await graph.invoke(QUESTION, config);
    return (isApproved ? await graph.invoke(null, config) : drafted).messages.at(-1)?.content;
  }
  async function linked(trace: Trace) {
    await recorded(trace);
    const link = await share(viewer, trace.runId, "bodies", { view: "conversation", no_breakpoints: true });
    const { turns } = await link.json(`${runPath(trace.runId)}/conversation`);
    return turns.filter(({ role, text }) => role === "assistant" && text).map(({ text }) => text);
  }

  const reused = runglass.trace("Reused");
  await reply(reused, reused.runId, true);
  expect(await linked(reused)).toEqual(["Sent"]);
  for (const isApproved of [false, true]) {
    for (const hasOwnTrace of [false, true]) {
      const run = runglass.trace("Around");
      const work = () => reply(hasOwnTrace ? runglass.trace("Inside") : run, run.runId, isApproved);
      run.end(await run.step("answer", { kind: "agent", input: "Hello" }, work));
      expect(await linked(run)).toEqual(isApproved ? ["Sent"] : []);
    }
  }
});

test.each([
  ["yes", "Draft"],
  [{ approved: true, comment: "Fine" }, "Draft"],
  [{ decisions: [{ type: "approve" }] }, "Draft"],
  ["rewrite", "Rewritten"],
  ["no", null],
  [{ approved: false }, null],
  [{ action: "reject", notify: true }, null],
  [{ rejected: true }, null],
])("a draft that is answered with %j reaches a conversation link as %s", async (resume, text) => {
  const say = (content: string) => ({ messages: [{ role: "assistant", content }] });
  const steps = new StateGraph(MessagesAnnotation)
    .addSequence({
      draft: () => say("Draft"),
      review: () => (interrupt("Send?") === "rewrite" ? say("Rewritten") : {}),
    })
    .addEdge(START, "draft");
  const around = new StateGraph(MessagesAnnotation).addNode("inner", steps.compile()).addEdge(START, "inner");
  for (const built of [steps, around]) {
    const graph = built.compile({ checkpointer: new MemorySaver() });
    const trace = runglass.trace("Resume");
    const configurable = { thread_id: trace.runId };
    await graph.invoke(QUESTION, { configurable });
    await graph.invoke(new Command({ resume }), { callbacks: [trace], configurable });
    await recorded(trace);
    const link = await share(viewer, trace.runId, "bodies", { view: "conversation", no_breakpoints: true });
    expect((await link.json(`${runPath(trace.runId)}/conversation`)).turns).toMatchObject([{ text }]);
  }
});

test.each([undefined, new Error("The user left."), "stop"])(
  "an abort with the reason %s is cancelled, and keeps the text so far",
  async (reason) => {
    const stop = new AbortController();
    const url = await modelUrl(() => ({
      text: "One two three",
      beforePiece: (index) => new Promise((go) => index < 2 && go(null)),
    }));
    const trace = runglass.trace("Abort");
    const stopper = {
      handleLLMNewToken: (token: string) => void (token === " two" && setTimeout(() => stop.abort(reason))),
    };
    const agent = forecaster(url).compile({ name: "forecaster" });
    await expect(agent.invoke(QUESTION, { callbacks: [trace, stopper], signal: stop.signal })).rejects.toBeDefined();

    const { run, shape, texts } = await recorded(trace);
    expect(run).toMatchObject({ status: "cancelled", parts: 1 });
    expect(shape).toBe("forecaster!(agent!(gpt-4o-mini!))");
    expect(texts).toEqual(["One two"]);
  },
);

test("a reused trace adds each invocation to its run", async () => {
  const agent = forecaster(await modelUrl()).compile({ name: "forecaster" });
  const trace = runglass.trace("Reused");
  await agent.invoke(QUESTION, { callbacks: [trace] });
  await agent.batch([QUESTION, QUESTION], { callbacks: [trace] });

  const { run, shape, texts } = await recorded(trace);
  expect(shape).toBe(Array(3).fill(`forecaster(${LOOP})`).join(" "));
  expect(texts).toEqual(Array(3).fill(SCRIPTED_ANSWER));
  expect(run).toMatchObject({ status: "completed", parts: 2, input_tokens: 900, output_tokens: 96 });
});

test("50 concurrent invocations keep to their own runs, or to their own roots in a shared one", async () => {
  const url = await modelUrl(({ messages: [{ content }] }) => ({
    text: `You said ${content}`,
    usage: { input: Number(content), output: 3 },
  }));
  const agent = forecaster(url).compile({ name: "echo" });
  const shared = runglass.trace("All");
  const traces = Array.from({ length: 50 }, (_, index) => runglass.trace(`Run ${index}`));
  await Promise.all(
    traces.map((trace, index) => agent.invoke({ messages: [`${index}`] }, { callbacks: [trace, shared] })),
  );

  for (const [index, { run, shape, texts }] of (await Promise.all(traces.map(recorded))).entries()) {
    expect([shape, texts, run.input_tokens, run.status]).toEqual([
      "echo(agent(gpt-4o-mini))",
      [`You said ${index}`],
      index,
      "completed",
    ]);
  }
  const { run, shape, texts } = await recorded(shared);
  expect(shape).toBe(Array(50).fill("echo(agent(gpt-4o-mini))").join(" "));
  expect(texts.sort()).toEqual(traces.map((_, index) => `You said ${index}`).sort());
  expect(run).toMatchObject({ input_tokens: 1225, output_tokens: 150, parts: 1 });
});

test("an agent that another starts names it as its parent, and alone counts its tokens", async () => {
  const inner = forecaster(await modelUrl()).compile({ name: "forecaster" });
  const [outer, early, bound] = ["Outer", "Made beforehand", "Bound"].map((title) => runglass.trace(title));
  let late: Trace;
  const graph = oneNode("delegate", async () => {
    await inner.invoke(QUESTION, { callbacks: [early] });
    await inner.withConfig({ callbacks: [bound] }).invoke(QUESTION);
    late = runglass.trace("Made inside");
    await RunnableLambda.from(() => "done").invoke("", { callbacks: [late] });
  });
  await graph.compile({ name: "planner" }).invoke(QUESTION, { callbacks: [outer] });

  for (const child of [early, bound, late])
    expect((await recorded(child)).events("run_created")[0].data.parent_run).toBe(outer.runId);
  for (const child of [early, bound]) expect((await recorded(child)).run).toMatchObject(SCRIPTED_TOTALS);
  const { run, shape } = await recorded(outer);
  expect([shape, run.input_tokens]).toEqual(["planner(delegate(forecaster))", null]);
});

test("a LangChain chain with no graph is traced, and the program's own steps nest in it", async () => {
  const trace = runglass.trace("Chain");
  const chain = ChatPromptTemplate.fromMessages([["user", "{question}"]])
    .pipe(chatModel(await modelUrl()))
    .pipe(new StringOutputParser())
    .pipe(
      RunnableLambda.from((text: string) => trace.step("shout", () => text.toUpperCase())).withConfig({
        runName: "finish",
      }),
    );
  await drain(chain.stream({ question: "Weather?" }, { callbacks: [trace], runName: "qa" }));

  const { run, shape, events } = await recorded(trace);
  expect(shape).toMatch(/^qa\(.*finish\(shout\).*\)$/);
  expect(run).toMatchObject({ status: "completed", input_tokens: 180, answer: SCRIPTED_ANSWER.toUpperCase() });
  expect(events("span_recorded").at(-1).payload.input).toEqual({ question: "Weather?" });
});

test("a run is found by the end user and the thread of an inner graph, and of each call of a batch", async () => {
  const admin = await site.member("bodies", { admin: true });
  const graph = oneNode("look up", () => {}).compile();
  const whose = (name: string) => ({ configurable: { thread_id: name }, metadata: { user_id: name } });
  const [outer, batch, hidden] = [
    runglass.trace("Outer"),
    runglass.trace("Batch"),
    runglass.trace("", { bodies: false }),
  ];
  const around = (name: string) =>
    RunnableLambda.from((_, { callbacks }) => graph.invoke(QUESTION, { ...whose(name), callbacks }));
  await around("inner").invoke({}, { callbacks: [outer] });
  await around("unsent").invoke({}, { callbacks: [hidden] });
  await Promise.all(["first", "second"].map((name) => graph.invoke(QUESTION, { ...whose(name), callbacks: [batch] })));

  expect((await recorded(outer)).run).toMatchObject({ user: "inner", thread_id: "inner" });
  expect((await recorded(hidden)).feed).not.toContain("unsent");
  for (const by of ["user", "thread"])
    for (const value of ["inner", "first", "second"]) {
      const counted = await admin.send("POST", "/api/storage/count", { by, value, project: "default" });
      expect(await counted.json(), `${by} ${value}`).toMatchObject({ runs: 1 });
    }
});

test("a call is priced by the model that answered, its tier and each kind of token", async () => {
  class Replying extends BaseChatModel {
    _llmType() {
      return "replying";
    }
    getLsParams = ({ reply }) => ({ ls_model_name: reply.asked, ls_provider: reply.provider });
    async _generate(_, { reply: { about, usage } }) {
      const message = new AIMessage({ content: "Yes", response_metadata: about, usage_metadata: usage });
      return { generations: [{ text: "Yes", message }] };
    }
  }
  const askAll = RunnableLambda.from(async (question: string, config) => {
    for (const reply of PRICED_REPLIES) await new Replying({}).invoke(question, { ...config, reply });
  });
  const trace = runglass.trace("Prices");
  await askAll.invoke("Is it raining?", { callbacks: [trace] });

  const { run, events } = await recorded(trace);
  expectPriced(events("model_called"));
  expect(run.models).toContain("gpt-4o-2024-08-06");
  expect(run.models).not.toContain("support-deployment");
});

describe("ChatOpenAI", () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 };
  const said = { role: "assistant", content: "Yes" };

  async function costOf(reply: Response, settings: object, stream: boolean) {
    const configuration = { baseURL: site.url, fetch: async () => reply };
    const model = new ChatOpenAI({ model: "gpt-5", apiKey: MODEL_KEY, maxRetries: 0, configuration, ...settings });
    const trace = runglass.trace("Prices", { stream });
    await model.invoke("Is it raining?", { callbacks: [trace] });
    return (await recorded(trace)).run.cost_usd;
  }

  test("counts the cost in a stream's last chunk once", async () => {
    const chunk = { choices: [{ index: 0, delta: said, finish_reason: "stop" }], usage: { ...usage, cost: 0.25 } };
    expect(await costOf(new Response(`data: ${JSON.stringify(chunk)}\n\n`), {}, true)).toBe(0.25);
  });

  test("on Azure is priced by the snapshot that its deployment holds", async () => {
    const reply = Response.json({ model: "gpt-4o-2024-05-13", choices: [{ message: said }], usage });
    const model = new AzureChatOpenAI({
      model: "gpt-4o",
      azureOpenAIApiDeploymentName: "gpt-4o",
      azureOpenAIEndpoint: site.url,
      azureOpenAIApiKey: MODEL_KEY,
      azureOpenAIApiVersion: "2024-10-21",
      maxRetries: 0,
      configuration: { fetch: async () => reply },
    });
    const trace = runglass.trace("Prices", { stream: false });
    await model.invoke("Is it raining?", { callbacks: [trace] });
    // $5 in and $15 out for a million tokens, where later snapshots cost $2.50 and $10.
    expect((await recorded(trace)).run.cost_usd).toBe(0.0065);
  });

  test("is priced on the tier that it asked for, unless it passes on another", async () => {
    // gpt-5 costs $1.25 in and $10 out for a million tokens, and half of that on flex.
    const whole = Response.json({ choices: [{ message: said }], usage, service_tier: "flex" });
    expect(await costOf(whole, { service_tier: "flex" }, false)).toBe(0.001125);
    const chunk = { choices: [{ index: 0, delta: said, finish_reason: "stop" }], usage, service_tier: "default" };
    const downgraded = new Response(`data: ${JSON.stringify(chunk)}\n\n`);
    expect(await costOf(downgraded, { service_tier: "priority" }, true)).toBe(0.00225);
  });
});
