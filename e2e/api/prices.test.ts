import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath } from "../support/client";
import { Site } from "../support/site";
import { chat, exportSpans, newTraceId, span } from "../support/spans";

let site: Site, admin;
beforeAll(async () => {
  site = await Site.start();
  admin = await site.member("usage", { admin: true });
});
afterAll(() => site.close());

async function record(...calls) {
  const id = newTraceId();
  await exportSpans(await site.ingest(), ...calls.map((attributes, at) => span(id, at + 1, { attributes })));
  return id;
}

const cached = (tokens) => ({ "gen_ai.usage.cache_read.input_tokens": tokens });

test("the bundled table prices each token once", async () => {
  // gpt-4o-mini costs $0.15 in, $0.075 cached and $0.60 out, for a million tokens.
  const id = await record(chat("gpt-4o-mini", 1_000_000, 100_000, cached(400_000)));
  expect(await admin.run(id)).toMatchObject({ cost_usd: 0.18, cost_is_partial: false });
});

test.each([
  ["was refused", "RateLimitError", {}, false, ["step_failed"]],
  ["broke off after its first token", "APIError", { "gen_ai.response.time_to_first_chunk": 1 }, true, ["step_failed"]],
  ["was aborted", "AbortError", {}, true, []],
])(
  "a call that %s, and has no tokens, makes the cost a lower bound or not",
  async (_, type, more, isPartial, flags) => {
    const id = newTraceId();
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.model": "gpt-4o",
      "error.type": type,
      ...more,
    };
    await exportSpans(
      await site.ingest(),
      span(id, 2, { parent: 1, attributes, status: { code: 2, message: `${type}: No reply` } }),
      span(id, 3, { parent: 1, start: 1, end: 2, attributes: chat("gpt-4o-mini", 1_000_000, 0, cached(0)) }),
      span(id, 1, { end: 3 }),
    );
    expect(await admin.run(id)).toMatchObject({ cost_usd: 0.15, cost_is_partial: isPartial, flags });
    const { rows } = await admin.json(`/api/overview/breakdown?by=model&q=${id}`);
    expect(rows.find(({ name }) => name === "gpt-4o")).toMatchObject({ calls: 1, failed_calls: flags.length });
    const status = flags.length > 0 ? "failed" : "cancelled";
    for (const level of ["names", "usage"]) {
      const { steps } = await admin.json(`/api/projects/default/runs/${id}/outline?level=${level}`);
      expect(steps.find(({ name }) => name === "gpt-4o")).toMatchObject({ status });
    }
  },
);

test("a model's refused calls are set against those that its snapshots answered", async () => {
  const id = newTraceId();
  const call = (at, asked, answered) =>
    span(id, at, {
      parent: 1,
      attributes: {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": asked,
        ...(answered && { "gen_ai.response.model": answered }),
      },
      ...(!answered && { status: { code: 2, message: "RateLimitError: Slow down" } }),
    });
  await exportSpans(
    await site.ingest(),
    call(2, "gpt-4o"),
    call(3, "gpt-4o", "gpt-4o-2024-08-06"),
    call(4, "gpt-4o", "gpt-4o-2024-08-06"),
    call(5, "gpt-4o", "gpt-4o-2024-11-20"),
    call(6, "gpt-4o-mini"),
    call(7, "o3", "o3"),
    call(8, "o3", "o3-2025-04-16"),
    span(id, 1),
  );
  const familiesAt = async (query) => {
    const { rows } = await admin.json(`/api/overview/breakdown?by=model&q=${id}&${query}`);
    return Object.fromEntries(rows.flatMap(({ name, family }) => (family ? [[name, family]] : [])));
  };
  const family = { name: "gpt-4o", calls: 4, failed_calls: 1 };
  expect(await familiesAt("level=names")).toEqual({
    "gpt-4o": family,
    "gpt-4o-2024-08-06": family,
    "gpt-4o-2024-11-20": family,
  });
  expect(await familiesAt("sort=calls&limit=1")).toEqual({ "gpt-4o-2024-08-06": family });
});

test("an unpriced model makes a cost unknown or a lower bound, until an admin prices it", async () => {
  const own = chat("acme/house-7b", 1_000_000, 500_000, cached(250_000));
  const [alone, mixed] = [await record(own), await record(own, chat("gpt-4o-mini", 1_000_000, 0))];
  const costs = async (...ids) =>
    Promise.all(ids.map((id) => admin.run(id).then((run) => [run.cost_usd, run.cost_is_partial])));
  const unpriced = [
    [null, false],
    [0.15, true],
  ];
  expect(await costs(alone, mixed)).toEqual(unpriced);
  expect((await admin.json("/api/prices")).unpriced).toEqual(["acme/house-7b"]);

  expect(
    (await admin.send("PUT", "/api/prices", { model: "acme/house-7b", input: 2, output: 4, cache_read: 1 })).status,
  ).toBe(204);
  expect(await costs(alone, mixed, await record(own))).toEqual([
    [3.75, false],
    [3.9, false],
    [3.75, false],
  ]);

  expect((await admin.json(`${runPath(mixed)}/costs`)).costs.map(([, cost]) => cost)).toEqual([3.75, 0.15]);

  await admin.send("DELETE", "/api/prices?model=acme/house-7b");
  expect(await costs(alone, mixed)).toEqual(unpriced);
});

test("a step's cost is a lower bound where its run's is, for a sum that may hide a long prompt", async () => {
  const id = await record({ ...chat("claude-sonnet-4-5", 240_000, 0), "gen_ai.operation.name": "invoke_agent" });
  expect(await admin.run(id)).toMatchObject({ cost_usd: 0.72, cost_is_partial: true });
  expect(await admin.json(`${runPath(id)}/costs`)).toMatchObject({ costs: [[1, 0.72]], may_be_dearer: [1] });
});

test("only an admin sets prices, and being one reveals no model", async () => {
  await record(chat("unannounced-1", 5, 5));
  const [member, outsider] = await Promise.all([site.member("bodies"), site.member(null, { admin: true })]);
  expect((await member.send("PUT", "/api/prices", { model: "a", input: 1, output: 1 })).status).toBe(403);
  expect((await member.fetch("/api/prices")).status).toBe(403);
  expect((await admin.send("PUT", "/api/prices", { model: "a", input: -1, output: 1 })).status).toBe(400);
  expect(await admin.text("/api/prices")).toContain("unannounced-1");
  expect(await outsider.text("/api/prices")).not.toContain("unannounced-1");
});

test("spaces around a price's model are dropped unless runs have them, and a price that applies to none is named", async () => {
  const [padded, plain] = [await record(chat("house-x ", 1_000_000, 0)), await record(chat("house-y", 1_000_000, 0))];
  for (const model of ["house-x ", " house-y ", "HOUSE-Y"])
    await admin.send("PUT", "/api/prices", { model, input: 2, output: 2 });
  expect([(await admin.run(padded)).cost_usd, (await admin.run(plain)).cost_usd]).toEqual([2, 2]);
  expect((await admin.json("/api/prices")).unused.filter((model) => /^house-/i.test(model))).toEqual(["HOUSE-Y"]);

  await admin.send("DELETE", "/api/prices?model=house-x%20");
  expect((await admin.run(padded)).cost_usd).toBeNull();
});

test("the list's CSV and the Markdown say that a cost may be too high", async () => {
  const id = await record(chat("gpt-4o-mini", 1_000_000, 0));
  const response = await admin.fetch(`/api/runs/download?ids=${id}`);
  expect(await response.text()).toMatch(/,unreported\r\n.*,0\.15,false,.*\bcache\r\n$/);
  expect(await admin.text(`${runPath(id)}/markdown`)).toContain("Cost: at most $0.15");
  const both = await record(chat("gpt-4o-mini", 1_000_000, 0), chat("house-z", 1, 1));
  expect(await admin.text(`${runPath(both)}/markdown`)).toContain("Cost: about $0.15");
});

test("a price is also for the model's dated snapshots, unless one has its own", async () => {
  const names = ["house-2b-2024-07-18", "house-2b-20250929", "house-2b-mini-2024-07-18", "house-2b-2048"];
  const ids = await Promise.all(names.map((name) => record(chat(name, 1_000_000, 0))));
  const costs = () => Promise.all(ids.map(async (id) => (await admin.run(id)).cost_usd));
  await admin.send("PUT", "/api/prices", { model: "house-2b", input: 2, output: 0 });
  expect(await costs()).toEqual([2, 2, null, null]);
  expect((await admin.json("/api/prices")).unused).not.toContain("house-2b");

  await admin.send("PUT", "/api/prices", { model: "house-2b-20250929", input: 3, output: 0 });
  expect(await costs()).toEqual([2, 3, null, null]);
  await admin.send("DELETE", "/api/prices?model=house-2b");
  expect(await costs()).toEqual([null, 3, null, null]);
});
