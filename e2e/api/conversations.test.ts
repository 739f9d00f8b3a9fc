// Which runs of a thread its conversation link shows, with real LangChain.js against a scripted model.
import { StringOutputParser } from "@langchain/core/output_parsers";
import { ChatPromptTemplate } from "@langchain/core/prompts";
import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Runglass } from "@/sdk/src";
import { runPath } from "../support/client";
import { share } from "../support/links";
import { LocalSite } from "../support/local-site";
import { must } from "../support/office";
import type { Member } from "../support/site";
import { startScriptedModel } from "../support/scripted-model";
import { chatModel } from "../support/tracer";
import { event } from "../support/writer";

let site: LocalSite, sharer: Member, runglass: Runglass, model, nextReply: string;
let threads = 0;

beforeAll(async () => {
  site = await LocalSite.start();
  sharer = await site.member("bodies");
  runglass = new Runglass({ url: site.url, key: (await site.ingest()).token });
  model = await startScriptedModel(() => ({ text: nextReply }));
});
afterAll(() => Promise.all([site.close(), model.stop()]));

const user = (content: string) => ({ role: "user", content });
const assistant = (content: string) => ({ role: "assistant", content });
const FIRST = ["Where is my parcel?", "It is in Bern."];
const SECOND = ["When does it come?", "On Monday."];
const HISTORY = [user(FIRST[0]), assistant(FIRST[1])];

function graph(rules: string | ((messages) => string), options = {}) {
  const reply = async ({ messages }) => {
    const content = typeof rules === "string" ? rules : rules(messages);
    return { messages: [await chatModel(model.url).invoke([{ role: "system", content }, ...messages])] };
  };
  return new StateGraph(MessagesAnnotation).addNode("reply", reply).addEdge("__start__", "reply").compile(options);
}

const chain = (template: string) =>
  ChatPromptTemplate.fromTemplate(template).pipe(chatModel(model.url)).pipe(new StringOutputParser());

/** One thread of one end user. All that this user never saw holds the word "backstage". */
function newThread() {
  const configurable = { thread_id: `thread-${++threads}` };
  const config = { configurable, metadata: { ...configurable, user_id: "caller" } };
  const ids: string[] = [];
  return {
    async run(runnable, input: unknown, reply: string, trace = runglass.trace()) {
      nextReply = reply;
      await runnable.invoke(input, { ...config, callbacks: [trace] });
      ids.push(trace.runId);
    },
    /** With other metadata than the thread's, or none. */
    async runAs(metadata: object, runnable, input: unknown) {
      const trace = runglass.trace();
      await runnable.invoke(input, { configurable, metadata, callbacks: [trace] });
      ids.push(trace.runId);
    },
    async erase(at: number) {
      expect(await runglass.flush(45_000)).toBe(true);
      const admin = await site.member("bodies", { admin: true });
      await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: ids[at] }));
    },
    async shown(from = 0) {
      expect(await runglass.flush(45_000)).toBe(true);
      const link = await share(sharer, ids[from], "bodies", { view: "conversation", thread: true });
      const reply = await link.text(`${runPath(ids[from])}/conversation`);
      expect(reply).not.toMatch(/backstage|left_out/);
      const { turns, may_lack_turns: mayLack } = JSON.parse(reply);
      const preview = await sharer.json(`${runPath(ids[from])}/conversation?thread=1`);
      expect(preview.turns).toEqual(turns);
      return {
        said: turns.map(({ text }) => text),
        mayLack,
        leftOut: preview.left_out.map(({ run }) => ids.indexOf(run)),
      };
    },
  };
}

test.each([
  ["a title chain that is given the same question", () => chain("Title for: {question}"), { question: FIRST[0] }, true],
  [
    "a grader that quotes the turn",
    () => graph("Help."),
    { messages: [user(`Grade backstage: ${FIRST.join(" ")}`)] },
    undefined,
  ],
  ["a title graph with no name", () => graph("Write a title."), { messages: [user(FIRST[0])] }, true],
  [
    "a summariser that is given the history",
    () => graph("Sum up."),
    { messages: [...HISTORY, user("backstage")] },
    true,
  ],
  [
    "a named summariser with the same instructions",
    () => graph("Help.", { name: "sum" }),
    { messages: [...HISTORY, user("backstage")] },
    true,
  ],
])("%s is no turn, beside a named agent or an unnamed one", async (_, background, input, mayLack) => {
  for (const agent of [graph("Help.", { name: "support" }), graph("Help.")]) {
    const { run, shown } = newThread();
    await run(agent, { messages: [user(FIRST[0])] }, FIRST[1]);
    await run(background(), input, "backstage result");
    expect(await shown()).toMatchObject({ said: FIRST, leftOut: [1], ...(mayLack && { mayLack }) });
    await run(agent, { messages: [assistant("backstage result"), ...HISTORY, user(SECOND[0])] }, SECOND[1]);
    expect(await shown(2)).toMatchObject({ said: [...FIRST, ...SECOND], leftOut: [1] });
  }
});

test("another agent's prompt that quotes a turn leaves no doubt on the page", async () => {
  const { run, shown } = newThread();
  await run(graph("Help.", { name: "support" }), { messages: [user(FIRST[0])] }, FIRST[1]);
  await run(graph("Grade.", { name: "grader" }), { messages: [user(`Grade: ${FIRST[1]}`)] }, "backstage");
  expect(await shown()).toEqual({ said: FIRST, mayLack: false, leftOut: [1] });
});

test("one named function that serves for both the reply and the title gives one turn", async () => {
  const ask = (rules: string) =>
    RunnableLambda.from(
      async ({ question }) => (await chatModel(model.url).invoke([["system", rules], user(question)])).text,
    ).withConfig({ runName: "ask" });
  const { run, shown } = newThread();
  await run(ask("Help."), { question: FIRST[0] }, FIRST[1]);
  await run(ask("Write a title."), { question: FIRST[0] }, "backstage");
  await run(ask("Help with dates."), { question: SECOND[0] }, SECOND[1]);
  expect((await shown()).said).toEqual([...FIRST, ...SECOND]);
});

test("a title chain under the turn's own tracer is no turn of its run", async () => {
  const { run, shown } = newThread();
  const trace = runglass.trace();
  await run(chain("Title for: {question}"), { question: FIRST[0] }, "backstage", trace);
  await run(graph("Help."), { messages: [user(FIRST[0])] }, FIRST[1], trace);
  expect((await shown()).said).toEqual(FIRST);
});

const routed = (messages) => (messages.at(-1).text === FIRST[0] ? "Track parcels." : "Give dates.");

test.each([
  ["a named graph that routes, with no history", () => graph(routed, { name: "support" })],
  ["an unnamed one with a checkpointer", () => graph(routed, { checkpointer: new MemorySaver() })],
  ["an unnamed one with a clock in its instructions", () => graph(() => `It is ${performance.now()}. Help.`)],
])("every turn of %s is shown, whichever the link is made from", async (_, made) => {
  const [{ run, shown }, agent] = [newThread(), made()];
  for (const [question, reply] of [FIRST, SECOND]) await run(agent, { messages: [user(question)] }, reply);
  for (const from of [0, 1])
    expect(await shown(from)).toEqual({ said: [...FIRST, ...SECOND], mayLack: false, leftOut: [] });
});

const pausing = (reply = FIRST[1]) =>
  new StateGraph(MessagesAnnotation)
    .addNode("ask", () => ({ messages: [assistant(interrupt("backstage") ? reply : "No.")] }))
    .addEdge("__start__", "ask")
    .compile({ checkpointer: new MemorySaver() });

test("a resumed run gives its turn's reply", async () => {
  const agent = pausing();
  const { run, shown } = newThread();
  await run(agent, { messages: [user(FIRST[0])] }, "");
  await run(agent, new Command({ resume: true }), "");
  for (const from of [0, 1]) expect(await shown(from)).toEqual({ said: FIRST, mayLack: false, leftOut: [] });
});

test.each([
  ["no end user gives its turn's reply", {}, FIRST, false],
  ["another end user is left out, and the page says so", { user_id: "reviewer" }, [FIRST[0]], true],
])("a resume that names %s", async (_, metadata, said, mayLack) => {
  const [agent, { run, runAs, shown }] = [pausing(), newThread()];
  await run(agent, { messages: [user(FIRST[0])] }, "");
  await runAs(metadata, agent, new Command({ resume: true }));
  expect(await shown()).toMatchObject({ said, mayLack });
});

test.each([{}, { user_id: "stranger" }])("a resume that may be of a turn with %j is left out", async (metadata) => {
  const [theirs, { run, runAs, shown }] = [pausing("backstage"), newThread()];
  await runAs(metadata, theirs, { messages: [user("backstage")] });
  await run(pausing(), { messages: [user(FIRST[0])] }, "");
  await runAs({}, theirs, new Command({ resume: true }));
  expect((await shown(1)).said).toEqual([FIRST[0]]);
});

test.each([
  ["support", SECOND, false],
  ["Support Desk", [], true],
  [undefined, [], true],
])(
  "a link whose own run is erased keeps the other turns of %s, or says that it may lack them",
  async (name, rest, mayLack) => {
    const [agent, { run, erase, shown }] = [graph("backstage", { name, checkpointer: new MemorySaver() }), newThread()];
    await run(agent, { messages: [user(FIRST[0])] }, FIRST[1]);
    await run(agent, { messages: [user(SECOND[0])] }, SECOND[1]);
    await erase(0);
    expect(await shown(0)).toMatchObject({ said: [null, null, ...rest], mayLack });
    expect(await shown(1)).toMatchObject({ said: [null, null, ...SECOND], mayLack: false });
  },
);

test("a link on a run that is erased while it runs says so, before its end as after", async () => {
  const writer = await site.writer("unfinished");
  await writer.append(event("run_created", { agent: "support" }, { input: [user(FIRST[0])] }));
  const link = await share(sharer, writer.id, "bodies", { view: "conversation" });
  const shown = () => link.json(`${runPath(writer.id)}/conversation`);
  expect(await shown()).toMatchObject({ state: "working", turns: [{ text: FIRST[0] }] });

  const admin = await site.member("bodies", { admin: true });
  await must(admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: writer.id }));
  const erased = (role: string) => ({ role, text: null, missing: "erased" });
  expect(await shown()).toMatchObject({ state: "working", turns: [erased("user")] });
  await writer.append(event("run_completed", {}, { response: FIRST[1] }));
  expect(await shown()).toMatchObject({ state: "ended", turns: [erased("user"), erased("assistant")] });
});

test("the title of an erased turn, by the same named function, does not become a turn", async () => {
  const { run, erase, shown } = newThread();
  await run(graph("backstage rules", { name: "ask" }), { messages: [user(FIRST[0])] }, FIRST[1]);
  await run(graph("Write a title", { name: "ask" }), { messages: [user(`backstage: ${FIRST[0]}`)] }, "backstage");
  await run(graph("backstage rules", { name: "ask" }), { messages: [user(SECOND[0])] }, SECOND[1]);
  await erase(0);
  for (const from of [0, 2])
    expect(await shown(from)).toMatchObject({ mayLack: true, leftOut: expect.arrayContaining([1]) });
});

test("another agent's turn is shown after a handoff, or once a later turn has it as history", async () => {
  const [triage, billing] = [graph("Help.", { name: "triage" }), graph("Bill.", { name: "Billing Desk" })];
  const later = [...HISTORY, user(SECOND[0])];
  const silent = newThread();
  await silent.run(triage, { messages: [user(FIRST[0])] }, FIRST[1]);
  await silent.run(billing, { messages: later }, SECOND[1]);
  expect(await silent.shown()).toEqual({ said: FIRST, mayLack: true, leftOut: [1] });
  expect((await silent.shown(1)).said).toEqual([...FIRST, ...SECOND]);
  await silent.run(triage, { messages: [...later, assistant(SECOND[1]), user("Thanks")] }, "Bye.");
  expect(await silent.shown()).toEqual({ said: [...FIRST, ...SECOND, "Thanks", "Bye."], mayLack: false, leftOut: [] });

  const handing = new StateGraph(MessagesAnnotation)
    .addNode("hand", async () => ({
      messages: [assistant(await tool(() => FIRST[1], { name: "transfer_to_billing_desk" }).invoke(""))],
    }))
    .addEdge("__start__", "hand")
    .compile({ name: "triage" });
  const handed = newThread();
  await handed.run(handing, { messages: [user(FIRST[0])] }, "");
  await handed.run(billing, { messages: later }, SECOND[1]);
  expect(await handed.shown()).toEqual({ said: [...FIRST, ...SECOND], mayLack: false, leftOut: [] });
});
