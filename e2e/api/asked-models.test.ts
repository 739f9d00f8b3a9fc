import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, test } from "vitest";
import { LocalSite } from "../support/local-site";
import { event } from "../support/writer";

let site: LocalSite, reader;
beforeAll(async () => {
  site = await LocalSite.start();
  reader = await site.member("bodies");
});
afterAll(() => site.close());

const [ALIAS, MODEL, PATH] = ["support-deployment", "gpt-4o-2024-08-06", "/models/house.gguf"];
const call = (type: string, span_id: string, model?: string) =>
  event(type, { span_id, model, runglass: { kind: "model" } });
const begun = (id: string, model = ALIAS) => call("step_started", id, model);
const answered = (id: string, model?: string) => call("model_called", id, model);

/** As the run, the filter and the overview have them, which must agree. */
async function modelsOf(id: string) {
  const { models } = await reader.run(id);
  const { rows } = await reader.json(`/api/overview/breakdown?by=model&q=${id}`);
  expect(rows.flatMap(({ name }) => name ?? []).sort()).toEqual(models);
  for (const model of [ALIAS, MODEL, PATH]) {
    const { runs } = await reader.json(`/api/runs?include=other&model=${encodeURIComponent(model)}`);
    expect([model, runs.some((run) => run.id === id)]).toEqual([model, models.includes(model)]);
  }
  return models;
}

test.each([
  ["is open", [begun("a")], [ALIAS]],
  ["was answered", [begun("a"), answered("a", MODEL)], [MODEL]],
  ["was answered, though its start came late", [answered("a", MODEL), begun("a")], [MODEL]],
  ["was answered, and then amended", [answered("a", MODEL), call("step_amended", "a", ALIAS)], [MODEL]],
  ["was amended, and then answered", [begun("a"), call("step_amended", "a", ALIAS), answered("a", MODEL)], [MODEL]],
  ["is named only by an amendment", [answered("a"), call("step_amended", "a", ALIAS)], [ALIAS]],
  ["was answered for a hidden name", [begun("a", PATH), answered("a", MODEL)], [MODEL]],
  ["ended with no name", [begun("a"), answered("a")], [ALIAS]],
  ["is open beside one that was answered", [begun("a"), begun("b"), answered("a", MODEL)], [MODEL, ALIAS]],
  ["follows one that was answered", [begun("a"), answered("a", MODEL), begun("b")], [MODEL, ALIAS]],
  [
    "was refused before a retry",
    [begun("a"), call("step_failed", "a", ALIAS), begun("b"), answered("b", MODEL)],
    [MODEL, ALIAS],
  ],
])("a run has the model that a call asked for, or the one that answered, when it %s", async (_, events, expected) => {
  const together = await (await site.writer()).append(event("run_created"), ...events);
  expect(await modelsOf(together.id)).toEqual(expected);

  const apart = await (await site.writer()).append(event("run_created"));
  for (const each of events) await apart.append(each);
  expect(await modelsOf(apart.id)).toEqual(expected);
});

test.each(["first", "last"])("the same holds for LangSmith's client, whose start of a call comes %s", async (when) => {
  const [id, { token }] = [randomUUID(), await site.ingest()];
  const send = (method: string, path: string, body: object) =>
    fetch(`${site.url}/langsmith${path}`, { method, headers: { "x-api-key": token }, body: JSON.stringify(body) });
  const extra = { metadata: { ls_model_name: ALIAS } };
  const start = { id, name: "ChatOpenAI", run_type: "llm", start_time: Date.now(), inputs: {}, extra };
  if (when === "first") {
    await send("POST", "/runs", start);
    expect(await modelsOf(id)).toEqual([ALIAS]);
  }
  const outputs = { model: MODEL, choices: [{ message: { role: "assistant", content: "Hello" } }] };
  await send("PATCH", `/runs/${id}`, { trace_id: id, run_type: "llm", end_time: Date.now(), outputs, extra });
  if (when === "last") await send("POST", "/runs", start);
  expect(await modelsOf(id)).toEqual([MODEL]);
});
