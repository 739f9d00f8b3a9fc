import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { chat, exportSpans, newTraceId, span } from "../support/spans";
import { event } from "../support/writer";

let site: LocalSite, ingest: Client, engineer: Member, finance: Member;
beforeAll(async () => {
  site = await LocalSite.start();
  [engineer, finance] = [await site.member("bodies", { admin: true }), await site.member("usage", { admin: true })];
  ingest = await site.ingest();
});
afterAll(() => site.close());

const operation = (name: string) => ({ "gen_ai.operation.name": name });
const tokens = (input: number) => ({ "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": 0 });
const UNCOUNTED = { ...operation("chat"), "gen_ai.request.model": "gpt-4o" };
const reply = (id: string) => ({ "gen_ai.response.id": id });

type Row = [parent: number | undefined, attributes: Record<string, string | number>, start?: number];

/** Steps numbered from 1, with the input tokens of the run and whether its cost is only a lower bound. */
const SHAPES: [string, Row[], number, boolean][] = [
  [
    "a call inside its wrappers",
    [
      [undefined, { ...operation("invoke_agent"), ...tokens(1000) }],
      [1, chat("gpt-4o", 1000, 0)],
      [2, {}],
      [3, chat("gpt-4o", 1000, 0)],
    ],
    1000,
    false,
  ],
  [
    "a call below a tool below a call",
    [
      [undefined, chat("gpt-4o", 1000, 0)],
      [1, operation("execute_tool")],
      [2, chat("gpt-4o", 200, 0)],
      [3, chat("gpt-4o", 200, 0)],
    ],
    1200,
    false,
  ],
  [
    "an agent's sum with no call below",
    [
      [undefined, { ...chat("gpt-4o", 1000, 0), ...operation("invoke_agent") }],
      [1, operation("execute_tool")],
    ],
    1000,
    false,
  ],
  [
    "one response reported three times",
    [
      [undefined, {}],
      [1, chat("gpt-4o", 1000, 0, reply("r"))],
      [1, chat("gpt-4o", 1000, 0, reply("r"))],
      [3, {}],
      [4, chat("gpt-4o", 1000, 0, reply("r"))],
    ],
    1000,
    false,
  ],
  [
    "a report with counts beside one without",
    [
      [undefined, {}],
      [1, { ...UNCOUNTED, ...reply("r") }],
      [1, chat("gpt-4o", 1000, 0, reply("r"))],
    ],
    1000,
    false,
  ],
  [
    "calls in turn to a server that reuses its ids",
    [
      [undefined, {}],
      [1, chat("gpt-4o", 500, 0, reply("r"))],
      [1, chat("gpt-4o", 500, 0, reply("r")), 1],
    ],
    1000,
    false,
  ],
  [
    "calls whose model is named above them",
    [
      [undefined, { model: "gpt-4o", "codex.turn.token_usage.input_tokens": 1000 }],
      [1, {}],
      [2, tokens(400)],
      [1, tokens(600)],
    ],
    1000,
    false,
  ],
  [
    "a call whose counts only its wrapper has",
    [
      [undefined, chat("gpt-4o", 1000, 0)],
      [1, {}],
      [2, UNCOUNTED],
    ],
    1000,
    false,
  ],
  [
    "a call that reports no tokens",
    [
      [undefined, {}],
      [1, chat("gpt-4o", 1000, 0)],
      [1, UNCOUNTED],
    ],
    1000,
    true,
  ],
];

test.each(SHAPES)("%s counts the same in any order of arrival", async (_shape, rows, input, isPartial) => {
  const numbers = rows.map((_, index) => index + 1);
  const shuffled = fc.sample(fc.shuffledSubarray(numbers, { minLength: numbers.length }), { seed: 5, numRuns: 4 });
  for (const order of [numbers, numbers.toReversed(), ...shuffled]) {
    const id = newTraceId();
    for (const number of order) {
      const [parent, attributes, start = 0] = rows[number - 1];
      await exportSpans(ingest, span(id, number, { parent, attributes, start, end: start + 1 }));
    }
    const { run, steps } = await finance.json(`${runPath(id)}/outline`);
    const figures = { input_tokens: input, cost_usd: expect.closeTo(input * 2.5e-6, 9) };
    expect(run, String(order)).toMatchObject({
      ...figures,
      cost_is_partial: isPartial,
      models: ["gpt-4o"],
      steps: rows.length,
    });
    expect(steps[0], String(order)).toMatchObject(figures);
  }
});

test("steps whose ids are hidden below bodies are counted once, and keep their places", async () => {
  const call = { model: "gpt-4o", input_tokens: 1000, output_tokens: 10 };
  const writer = await site.writer("spaced");
  await writer.append(event("run_created"), event("step_started", { span_id: "ask the vault", model: "gpt-4o" }));
  await writer.append(event("model_called", { ...call, span_id: "inner call", parent_span_id: "ask the vault" }));
  await writer.append(event("model_called", { ...call, span_id: "ask the vault" }), event("run_completed"));

  for (const reader of [engineer, finance]) {
    const { run, steps } = await reader.json(`${runPath("spaced")}/outline`);
    expect(run).toMatchObject({ steps: 2, input_tokens: 1000 });
    expect(steps).toMatchObject([
      { depth: 0, input_tokens: 1000 },
      { depth: 1, input_tokens: 1000 },
    ]);
  }
  expect(await engineer.text(`${runPath("spaced")}/replay`)).toContain("vault");
  expect(await finance.text(`${runPath("spaced")}/replay`)).not.toContain("vault");
});

test("a call that never ends makes the cost a lower bound once its run has stopped, wherever it is summed", async () => {
  await site.addProject("lost");
  const [writer, reader] = [await site.writer("lost", "lost"), await site.member("usage", { project: "lost" })];
  const node = (name: string) => ({ span_id: name, runglass: { kind: "chain", name, declared: true, round: 1 } });
  await writer.append(
    event("run_created"),
    event("step_started", { span_id: "slow", parent_span_id: "draft", model: "gpt-4o" }),
    event("model_called", { span_id: "a", parent_span_id: "draft", model: "gpt-4o", input_tokens: 1000 }),
    event("model_called", { span_id: "b", parent_span_id: "check", model: "gpt-4.1", input_tokens: 500 }),
    event("span_recorded", node("draft")),
    event("span_recorded", node("check")),
  );
  const partial = async () => {
    const { total, model } = await reader.json("/api/projects/lost/overview");
    const { nodes } = await reader.json("/api/overview/graph?project=lost");
    const run = await reader.json(`/api/projects/lost/runs/${writer.id}`);
    const rows = [{ ...run, name: "run" }, { ...total, name: "total" }, ...model, ...nodes.filter(({ name }) => name)];
    return rows.flatMap((row) => (row.cost_is_partial ? row.name : []));
  };
  expect(await partial()).toEqual([]);
  await writer.append(event("run_completed"));
  expect(await partial()).toEqual(["run", "total", "gpt-4o", "draft"]);
  await writer.append(event("model_called", { span_id: "slow", model: "gpt-4o", input_tokens: 10 }));
  expect(await partial()).toEqual([]);
  const short = { parent_span_id: "check", model: "gpt-4.1", input_tokens: 10, runglass: { omits_cache: true } };
  await writer.append(event("model_called", { ...short, span_id: "c" }));
  expect(await partial()).toEqual(["run", "total", "gpt-4.1", "check"]);
});

test("an admin can price a model whose name has spaces or is a path, which still shows only at bodies", async () => {
  const [id, models] = [newTraceId(), ["/models/llama-3-8b", "Llama 3.1 8B"]];
  await exportSpans(ingest, ...models.map((model, index) => span(id, index + 1, { attributes: chat(model, 1e6, 0) })));
  expect((await engineer.json("/api/prices")).unpriced).toEqual(models);
  expect((await finance.json("/api/prices")).unpriced).toEqual(["Llama 3.1 8B"]);

  for (const model of models)
    expect((await engineer.send("PUT", "/api/prices", { model, input: 1, output: 0 })).ok).toBe(true);
  await expect
    .poll(() => finance.run(id))
    .toMatchObject({ cost_usd: 2, cost_is_partial: false, models: ["Llama 3.1 8B"] });
});

test("tiers, costs and every kind of token show at usage and not at names", async () => {
  const id = newTraceId();
  const more = {
    "openai.response.service_tier": "flex",
    "gen_ai.usage.cost": "0.25",
    "gen_ai.usage.audio_input_tokens": 7,
    ...reply("r"),
  };
  await exportSpans(ingest, span(id, 1, { attributes: chat("gpt-5", 10, 1, more) }));
  const at = async (level: string) => (await engineer.json(`${runPath(id)}/events/1?level=${level}`)).data.runglass;
  const spend = { service_tier: "flex", cost_usd: 0.25, input_audio_tokens: 7, response_hash: expect.any(String) };
  expect(await at("usage")).toEqual({ ...(await at("names")), ...spend });
  expect(Object.keys(await at("names")).filter((key) => key in spend)).toEqual([]);
});

test.each([
  ["/api/public/otel/v1/traces", (key: string) => ({ authorization: `Basic ${btoa(`pk-lf-any:${key}`)}` })],
  ["/langsmith/otel/v1/traces", (key: string) => ({ "x-api-key": key })],
])("%s takes the key as its client sends it", async (path, headersFor) => {
  const id = newTraceId();
  const body = JSON.stringify({
    resourceSpans: [{ scopeSpans: [{ spans: [span(id, 1, { attributes: chat("gpt-4o", 3, 1) })] }] }],
  });
  const send = (key: string) =>
    site.anonymous.fetch(path, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headersFor(key) },
    });
  expect((await send(String(engineer.token))).status).toBe(401);
  expect((await send(String(ingest.token))).status).toBe(200);
  expect(await finance.run(id)).toMatchObject({ input_tokens: 3 });
});
