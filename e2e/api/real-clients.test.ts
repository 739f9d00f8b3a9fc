// Each agent is set up by the very snippet that the Connect page and the docs show.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { STACKS } from "@/app/(site)/p/[project]/connect/stacks";
import { runPath } from "../support/client";
import { ROOT, scratchDir } from "../support/command";
import { callToolThenAnswer, SCRIPTED_ANSWER, SCRIPTED_TOTALS, startScriptedModel } from "../support/scripted-model";
import { Site } from "../support/site";
import { until } from "../support/wait";

const PYTHON = process.env.RUNGLASS_TEST_PYTHON;
const NO_PYTHON = "set RUNGLASS_TEST_PYTHON to an interpreter that has langgraph and langchain-openai";
const CLIENTS = path.join(ROOT, "e2e/clients");
const MODEL_KEY = "scripted-model-key";
const ANSWERED = {
  ...SCRIPTED_TOTALS,
  status: "completed",
  models: ["gpt-4o-mini"],
  tools: ["get_weather"],
  answer: SCRIPTED_ANSWER,
  title: "What is the weather in Lisbon?",
};

let site: Site, model, beforeReply;
beforeAll(async () => {
  site = await Site.start({ RUNGLASS_SETTLE_SECONDS: "1" });
  model = await startScriptedModel(async (request) => (await beforeReply?.(request)) ?? callToolThenAnswer(request));
});
afterAll(() => Promise.all([site.close(), model.stop()]));

async function connect(stackId: string, project: string) {
  await site.addProject(project);
  const [{ token }, reader] = await Promise.all([site.ingest(project), site.member("bodies", { project })]);
  const snippets = STACKS.find(({ id }) => id === stackId).snippets(site.url, token);
  const runs = async () => (await reader.json(`/api/runs?project=${project}`)).runs;
  /** Nothing is inherited, so that no setting of this machine can send a trace elsewhere. */
  const shell = (line: string, args: string[], env = {}) =>
    promisify(execFile)("/bin/sh", ["-ec", `${snippets[0].code}\nexec ${line}`, "sh", ...args], {
      cwd: CLIENTS,
      env: { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: MODEL_KEY, ...env },
    });
  return {
    snippets,
    reader,
    runs,
    shell,
    start: (...command: string[]) => shell('"$@"', command),
    async ended() {
      const [{ id }] = await until(async () => {
        const listed = await runs();
        return listed[0]?.evidence === "sealed" && listed;
      }, "the run to be sealed");
      const replay = await reader.text(`${runPath(id, project)}/replay`);
      expect(replay).not.toMatch(new RegExp(`${token}|${MODEL_KEY}`));
      return { ...(await reader.run(id, project)), replay };
    },
  };
}

/** Node's options to run snippets before a program. They are saved inside the checkout, where their imports resolve. */
function preload(...snippets: { code: string }[]) {
  const folder = path.join(ROOT, "node_modules/.cache/runglass");
  mkdirSync(folder, { recursive: true });
  return snippets.flatMap(({ code }, index) => {
    const file = path.join(folder, `snippet-${index}.mjs`);
    writeFileSync(file, code);
    return ["--import", file];
  });
}

test("LangGraph.js shows a model call while it runs, and ends with the right figures", async () => {
  const { start, runs, ended } = await connect("langgraph-js", "graph");
  // The model does not answer until its own call can be seen.
  beforeReply = async () => void (await until(async () => (await runs())[0]?.models.length > 0, "the running call"));
  await start(process.execPath, "langgraph.mjs").finally(() => (beforeReply = undefined));

  const run = await ended();
  expect(run).toMatchObject({ ...ANSWERED, source: "langsmith", agent: "forecaster" });
  expect(run.replay).toContain('"user":"user-7"');
  expect(run.replay).toContain('"tags":["beta"]');
});

test("a LangGraph.js pause is waiting until the run that resumes it", async () => {
  const { start, runs, ended, reader } = await connect("langgraph-js", "pause");
  const agent = start(process.execPath, "langgraph.mjs", "pause");
  const paused = await ended().finally(() => agent.child.stdin.end());
  expect(paused).toMatchObject({ status: "waiting", error: null });

  await agent;
  await until(async () => (await runs()).length === 2, "the resumed run");
  expect(await ended()).toMatchObject(ANSWERED);
  const { thread } = await reader.json(`${runPath(paused.id, "pause")}/related`);
  expect(thread).toMatchObject([{ id: paused.id, status: "completed" }, { status: "completed" }]);
});

test("the AI SDK arrives through the OpenTelemetry exporter", async () => {
  const { start, ended, snippets } = await connect("ai-sdk", "sdk");
  expect(readFileSync(path.join(CLIENTS, "ai-sdk.mjs"), "utf8")).toContain(snippets[2].code);
  await start(process.execPath, ...preload(snippets[1]), "ai-sdk.mjs");
  expect(await ended()).toMatchObject({ ...ANSWERED, source: "otlp", agent: "my-agent", steps: 4 });
});

test("Langfuse's SDK arrives with only its address and keys changed", async () => {
  const { start, ended } = await connect("langfuse", "langfuse");
  await start(process.execPath, "langfuse.mjs");
  const run = await ended();
  expect(run).toMatchObject({ ...ANSWERED, agent: "forecaster", steps: 4, cost_usd: 0.0000594 });
  for (const fact of ['"user":"user-7"', '"thread_id":"trip-1"', '"tags":["beta"]']) expect(run.replay).toContain(fact);
});

test("OpenAI's Agents SDK arrives through OpenInference", async () => {
  const { start, ended, snippets } = await connect("openai-agents", "agents");
  await start(process.execPath, ...preload(snippets[1], snippets[2]), "openai-agents.mjs");
  expect(await ended()).toMatchObject({ ...ANSWERED, agent: "Weather Agent", cost_usd: 0.0000594 });
});

test("OpenAI's Agents SDK ends as the program saw it end, though a run that throws never sends its outermost span", async () => {
  const { start, runs, reader, snippets } = await connect("openai-agents", "stopped");
  beforeReply = ({ messages: [{ content }, ...others] }) => {
    if (content === "stopped") return { text: "Never finished", beforePiece: (at) => at > 0 && new Promise(() => {}) };
    return content === "refused" && others.length > 0 ? { failure: { status: 400, message: "No" } } : undefined;
  };
  await start(process.execPath, ...preload(snippets[1], snippets[2]), "openai-agents-stopped.mjs").finally(
    () => (beforeReply = undefined),
  );
  const listed = await until(async () => {
    const all = await runs();
    return all.filter(({ evidence }) => evidence === "sealed").length === 9 && all.toReversed();
  }, "nine sealed runs");
  const failed = { status: "failed", answer: null };
  expect(await Promise.all(listed.map(({ id }) => reader.run(id, "stopped")))).toMatchObject([
    { title: "handled", status: "completed", answer: SCRIPTED_ANSWER },
    { ...failed, title: "refused", error: expect.stringMatching(/400 No$/), failed_step: "gpt-4o-mini" },
    { ...failed, title: "blocked", error: expect.stringContaining("Tripwire") },
    { ...failed, title: "endless", error: expect.stringContaining("Max turns"), failed_step: "Weather Agent" },
    { title: "asking", status: "waiting", answer: null, question: 'get_weather({"city":"Lisbon"})' },
    { title: "direct", status: "completed", answer: "Rain", answer_from: "tool_call" },
    { ...failed, title: "fatal" },
    { title: "stopped", status: "cancelled", problem: null },
    { ...failed, error: expect.stringContaining("Input guardrail") },
  ]);
  const { problems } = await reader.json("/api/projects/stopped/problems");
  expect(problems.map(({ error_class, step }) => `${error_class} in ${step}`).sort()).toEqual([
    "Error in gpt-4o-mini",
    expect.stringMatching(/^InputGuardrailTripwireTriggered in /),
    "MaxTurnsExceededError in Weather Agent",
    expect.stringMatching(/^OutputGuardrailTripwireTriggered in /),
    "RangeError in get_weather",
  ]);
  const { edges } = await reader.json("/api/overview/graph?project=stopped");
  const callers = edges.filter(({ to }) => to === "tool:get_weather").map(({ from }) => from);
  expect(callers).toEqual(["agent:Weather Agent"]);
});

test("Anthropic's SDK traces itself", async () => {
  const { shell, ended, snippets } = await connect("anthropic", "anthropic");
  const env = { ANTHROPIC_BASE_URL: new URL(model.url).origin, ANTHROPIC_API_KEY: MODEL_KEY };
  await shell('"$@"', [process.execPath, ...preload(snippets[1]), "anthropic.mjs"], env);
  expect(await ended()).toMatchObject({ ...ANSWERED, models: ["claude-haiku-4-5"], cost_usd: 0.0004024 });
});

test("Python LangGraph arrives through the LangSmith variables", async ({ skip }) => {
  if (!PYTHON) process.stderr.write(`Python LangGraph is skipped: ${NO_PYTHON}.\n`);
  skip(!PYTHON, NO_PYTHON);
  const { start, ended } = await connect("langgraph-python", "python");
  const { stderr } = await start(PYTHON, "langgraph_agent.py");
  expect(stderr).not.toMatch(/langsmith/i);
  expect(await ended()).toMatchObject({ ...ANSWERED, source: "langsmith", agent: "forecaster" });
});

const ASK_OPENAI = '{"model": "gpt-4o-mini", "messages": [{"role": "user", "content": "Rain?"}]}';
const ONE_CALL = { status: "completed", steps: 1, input_tokens: 180, title: "Rain?", answer: SCRIPTED_ANSWER };

test("OpenAI's JavaScript client arrives once it is wrapped", async () => {
  const { start, ended, snippets } = await connect("openai", "openai-js");
  const program = `${snippets[2].code}\nawait client.chat.completions.create(${ASK_OPENAI});`;
  await start(process.execPath, "--input-type=module", "--eval", program);
  expect(await ended()).toMatchObject(ONE_CALL);
});

test("a traceable retriever that returns an empty list is flagged", async () => {
  const { start, ended } = await connect("openai", "traceable");
  const program = `import { traceable } from "langsmith/traceable";
    const search = traceable(async () => [], { name: "search", run_type: "retriever" });
    await traceable(async (question) => \`Found \${(await search(question)).length}\`, { name: "desk" })("Rain?");`;
  await start(process.execPath, "--input-type=module", "--eval", program);
  expect(await ended()).toMatchObject({ status: "completed", flags: ["empty_retrieval"] });
});

test("OpenAI's Python client arrives once it is wrapped", async ({ skip }) => {
  skip(!PYTHON, NO_PYTHON);
  const { start, ended, snippets } = await connect("openai", "openai-python");
  await start(PYTHON, "-c", `${snippets[1].code}\nclient.chat.completions.create(**${ASK_OPENAI})`);
  expect(await ended()).toMatchObject(ONE_CALL);
});

test("the tracer's snippet records a graph", async () => {
  const { start, ended, snippets } = await connect("tracer", "tracer");
  const program = `import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
    import { ChatOpenAI } from "@langchain/openai";
    const input = { messages: ["Rain?"] };
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("ask", async ({ messages }) => ({ messages: await new ChatOpenAI("gpt-4o-mini").invoke(messages) }))
      .addEdge("__start__", "ask")
      .compile();
    ${snippets[2].code.replace("runglass-sdk", "../../sdk/dist/index.js")}`;
  await start(process.execPath, "--input-type=module", "--eval", program);
  expect(await ended()).toMatchObject({ ...ONE_CALL, steps: 4, title: "Answer the question" });
});

test("provrun's snippet follows the folder where provrun keeps its runs", async () => {
  const { shell, ended, snippets } = await connect("provrun", "provrun");
  const [home, runs] = [scratchDir(), path.join(ROOT, "fixtures/evidence/runs")];
  const [id] = readdirSync(runs);
  symlinkSync(path.join(ROOT, "bin/runglass.js"), path.join(home, "runglass"));
  symlinkSync(process.execPath, path.join(home, "node"));
  cpSync(path.join(runs, id), path.join(home, ".local/share/provrun/runs", id), { recursive: true });

  const push = shell(snippets[1].code, [], { HOME: home, PATH: home });
  const run = await ended().finally(() => push.child.kill());
  expect(run).toMatchObject({ id, source: "provrun" });
  expect((await push).stdout).toBe(`${site.url}/p/provrun/runs/${id}\n`);
  rmSync(home, { recursive: true });
});
