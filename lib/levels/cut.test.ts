import fc from "fast-check";
import { expect, test } from "vitest";
import { cutTo } from "./cut";
import { nameIn } from "./names";
import { shownAt } from "./shown-at";

const eventOf = (data, component = "otlp") => ({
  run_id: "r1",
  seq: 0,
  time: "2026-11-12T10:29:55.123456Z",
  type: "span_recorded",
  component,
  actor: "runglass",
  refs: [],
  data,
  payload: null,
  confidence: "observed",
  prev: null,
});
const atNames = (data, component?) => cutTo(eventOf(data, component), "names").data;

const KEYS = ["gsk_", "lsv2_pt_", "rgp_", "unheard-of-"].map((prefix) => `${prefix}Zq7Lm2Xv9Tb4Kc8Wd1Rf6Hs3`);
const SHAPES = [
  ...KEYS,
  "rgp_0123456789abcdef0123456789abcdef0123456789abcdef",
  "ann@example.com",
  "Ask ann@example.com",
  "https://example.com/a",
  "db.example.com",
  "10.0.0.12",
  "12 Mill Street",
  "/models/llama-3-8b",
  "open /home/ann/notes",
  "open(/home/ann)",
  "C:\\Users\\ann",
  "~/notes",
  "123-45-6789",
  "lookup 123-45-6789",
  "call +1 (555) 010-9999",
  "card_4111111111111111",
  "ann:hunter2@db",
  "two\nlines",
];

test.each([
  "Triage Agent",
  "客服助手",
  "Réservations (EU)",
  "Q/A bot",
  "Node.js expert",
  "mcp__files__read",
  "v2 planner",
])("%s shows where a client declares it", (name) => {
  const data = atNames({ agent: name, model: name, tool: name });
  expect(["agent", "model", "tool"].map((role) => nameIn(data, role))).toEqual([name, name, name]);
  expect(atNames({ runglass: { name, declared: true } })).toEqual({ runglass: { name } });
  expect(atNames({ runglass: { name, node: `outer.${name}` } }, "runglass")).toEqual({ runglass: { name } });
});

test.each([
  "Llama 3.1 8B",
  "gpt-4o-2024-08-06",
  "claude-sonnet-4-5-20250929",
  "us.anthropic.claude-3-5-sonnet-20241022-v2:0",
  "claude-3-5-sonnet@20240620",
  "@cf/meta/llama-3-8b-instruct",
  "accounts/fireworks/models/llama-v3p1-405b-instruct",
  "hf.co/org/model:Q4_K_M",
  "ft:gpt-4o-mini-2024-07-18:acme::A1b2C3d4",
  "deepseek-v3-1-250821",
  "llama3.2:3b",
])("the model %s shows", (model) => expect(nameIn(atNames({ model }), "model")).toBe(model));

test.each(SHAPES)("%j shows nowhere, declared or not", (name) => {
  const attributes = { "gen_ai.agent.name": name, "gen_ai.tool.name": name, "gen_ai.request.model": name };
  const runglass = { name, declared: true, surface: name, provider: name, agent: name };
  expect(atNames({ name, agent: name, model: name, tool: name, attributes, runglass })).toEqual({ attributes: {} });
  expect(atNames({ runglass: { name: `execute_tool ${name}` }, tool: name })).toEqual({});
});

test.each(KEYS.slice(0, 3))("the key %s shows under no other key either", (key) => {
  const event = { ...eventOf({ env: key, status: [key], attributes: { "error.type": key } }), actor: key };
  expect(JSON.stringify(shownAt(event, "names"))).toContain(key);
  expect(JSON.stringify(cutTo(event, "names"))).not.toContain(key);
});

test.each([
  "HIV symptoms",
  "Maria Schmidt",
  "read biopsy.pdf",
  "biopsy.pdf",
  "我的病历",
  "chat diabetes",
  "order_884211",
])("%s is hidden as a step's own name, also where it stands for the agent or the tool", (name) => {
  expect(atNames({ name, model: "small-1" })).toEqual({ model: "small-1" });
  expect(atNames({ agent: name, tool: name, runglass: { name } }, "langsmith")).toEqual({});
  expect(atNames({ agent: name, runglass: { declared: false } })).toEqual({});
  expect(nameIn(atNames({ agent: name, runglass: { platform: "langgraph" } }, "runglass"), "agent")).toBeNull();
});

test.each([
  ["ChatOpenAI", {}],
  ["ai.streamText.doStream", {}],
  ["RunnableParallel<agent_scratchpad>", {}],
  ["ChatPromptTemplateWithHistory", {}],
  ["__start__", {}],
  ["agent run", {}],
  ["step 2", {}],
  ["chat gpt-4o", { model: "gpt-4o-2024-08-06" }],
  ["invoke_agent Triage Agent", { agent: "Triage Agent", runglass: { declared: true } }],
  ["execute_tool fares", { attributes: { "gen_ai.tool.name": "fares" } }],
])("the span name %s shows", (name, data) => {
  expect(atNames({ ...data, runglass: { ...data.runglass, name } }).runglass).toMatchObject({ name });
});

test("a stored agent that OpenLIT may have named for a run shows only if it is one identifier", () => {
  const named = (agent: string) => atNames({ agent, runglass: { kind: "agent", name: `invoke_agent ${agent}` } });
  expect(named("support")).toMatchObject({ agent: "support", runglass: { name: "invoke_agent support" } });
  expect(JSON.stringify(named("agent for the divorce of Maria"))).not.toContain("Maria");
});

test("a stored workflow that OpenLLMetry named for its thread shows neither as an agent nor as a step", () => {
  const named = (agent: string) => atNames({ agent, runglass: { kind: "agent", name: `${agent}.workflow` } });
  expect(named("support")).toMatchObject({ agent: "support", runglass: { name: "support.workflow" } });
  expect(JSON.stringify(named("conversation.maria-divorce"))).not.toContain("maria");
});

test("of provrun's own lines, no name shows that provevi hides", () => {
  const event = { ...eventOf({ tool: "read notes", name: "running 2 tools" }, "telemetry"), actor: "svc" };
  expect(cutTo(event, "names").data).toEqual({});
});

test("the runglass key opens by its allow-list alone", () => {
  const names = { source: "otlp", kind: "agent", waiting: true, name: "plan", thread: "ab12" };
  const usage = { ...names, cache_read_tokens: 4, reasoning_tokens: 2 };
  const runglass = { ...usage, title: "Trip", thread_id: "t1", user: "user@example.com", nickname: "Ada", root: true };
  const at = (level, facts) => cutTo(eventOf({ runglass: facts }), level).data;

  expect(at("names", runglass)).toEqual({ runglass: names });
  expect(at("usage", runglass)).toEqual({ runglass: usage });
  expect(at("bodies", runglass)).toEqual({ runglass });
  expect(at("usage", { source: "/home/x", name: "plan my trip", thread: "t1", reasoning_tokens: "2" })).toEqual({});
});

test("outside the runglass key the site shows no more than provevi, and it changes no event", () => {
  const name = fc.oneof(fc.constantFrom("small-1", "Triage Agent", "agent run", ...SHAPES), fc.string());
  const attributes = fc.record({ "gen_ai.tool.name": name });
  fc.assert(
    fc.property(fc.record({ name, agent: name, model: name, tool: name, env: name, attributes }), (data) => {
      const before = JSON.stringify(data);
      const { runglass: _, ...rest } = atNames(data);
      expect(shownAt(eventOf(data), "names").data).toMatchObject(rest);
      expect(JSON.stringify(data)).toBe(before);
    }),
    { seed: 2026, numRuns: 300 },
  );
});
