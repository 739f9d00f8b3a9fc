import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { event } from "../support/writer";

let site: LocalSite;
let support: Member, finance: Member, engineer: Member;

function runAt(day: number, { model = "small-1", tool = "lookup", prompt = "Hi", ending = "run_completed" }) {
  const time = `2026-11-0${day}T10:00:00.123456Z`;
  return [
    event("run_created", { agent: "support", runglass: { title: prompt } }, undefined, time),
    event("tool_called", { span_id: "t", tool }, { args: {}, result: "found" }, time),
    event(
      "model_called",
      { span_id: "m", model, input_tokens: 9, output_tokens: 2 },
      { request: prompt, response: "Done" },
      time,
    ),
    event(ending, {}, undefined, time),
  ];
}

beforeAll(async () => {
  site = await LocalSite.start();
  await site.addProject("other");
  [support, finance, engineer] = await Promise.all([site.member("names"), site.member("usage"), site.member("bodies")]);
  await (await site.writer("first")).append(...runAt(1, { prompt: "the vault in Zürich" }));
  await (await site.writer("second")).append(...runAt(2, { model: "large-2", ending: "run_failed" }));
  await (await site.writer("third-a")).append(...runAt(3, { tool: "refund" }));
  await (await site.writer("third-b")).append(...runAt(3, {}));
  await (await site.writer("elsewhere", "other")).append(...runAt(4, {}));
});
afterAll(() => site.close());

const idsFor = async (viewer: Member, query: string) =>
  (await viewer.json(`/api/runs?${query}`)).runs.map(({ id }: { id: string }) => id);

describe("the list", () => {
  test("pages through the viewer's projects, newest first, with no gap where times are equal", async () => {
    const ids: string[] = [];
    for (let cursor: string | null = ""; cursor !== null;) {
      const page = await support.json(`/api/runs?limit=1&cursor=${cursor}`);
      ids.push(page.runs[0].id);
      cursor = page.next_cursor;
    }
    expect(ids).toEqual(["third-b", "third-a", "second", "first"]);
  });

  test.each([
    ["status=failed", ["second"]],
    ["model=large-2", ["second"]],
    ["tool=refund&project=default", ["third-a"]],
    ["since=2026-11-02&until=2026-11-03", ["second"]],
    ["until=2026-11-01T12:00:00%2B01:00", ["first"]],
    ["q=REFUND", ["third-a"]],
    ["project=&q=&status=&model=&tool=&since=&until=&limit=&cursor=", ["third-b", "third-a", "second", "first"]],
  ])("filters by %s", async (query, ids) => expect(await idsFor(support, query)).toEqual(ids));

  test("finds a prompt's words at bodies alone", async () => {
    expect(await idsFor(engineer, "q=zurich+vault")).toEqual(["first"]);
    expect(await idsFor(engineer, "q=zurich&level=usage")).toEqual([]);
    expect(await idsFor(finance, "q=zurich")).toEqual([]);
  });

  test.each(["limit=201", "limit=0", "status=done", "since=yesterday", "cursor=nonsense", "level=all"])(
    "refuses %s by name",
    async (query) => {
      const response = await support.fetch(`/api/runs?${query}`);
      expect([response.status, (await response.json()).detail]).toEqual([
        400,
        expect.stringContaining(query.split("=")[0]),
      ]);
    },
  );
});

test("a run has the keys of the viewer's level, and none above it", async () => {
  const usageKeys = ["input_tokens", "output_tokens", "cache_read_tokens", "cost_usd"];
  const bodiesKeys = ["title", "error", "answer"];
  const keysOf = async (viewer: Member) =>
    Object.keys(await viewer.run("first")).filter((key) => [...usageKeys, ...bodiesKeys].includes(key));
  expect(await keysOf(support)).toEqual([]);
  expect(await keysOf(finance)).toEqual(usageKeys);
  expect(await keysOf(engineer)).toEqual([...usageKeys, ...bodiesKeys]);
  expect(await support.run("first")).toMatchObject({
    level: "names",
    started_at: "2026-11-01T10:00:00.123456Z",
    models: ["small-1"],
    tools: ["lookup"],
    steps: 2,
  });
  expect((await engineer.run("second")).answer).toBeNull();
});

test("one event comes with its payload at bodies alone", async () => {
  const path = `${runPath("first")}/events/2`;
  expect(await engineer.json(path)).toMatchObject({
    type: "event",
    seq: 2,
    payload: { request: "the vault in Zürich" },
  });
  expect(await finance.json(path)).toMatchObject({ data: { input_tokens: 9 } });
  expect(await finance.text(path)).not.toContain("vault");
});

test("a missing run and someone else's get the same reply, and a higher level is forbidden", async () => {
  const replyTo = async (path: string) => {
    const response = await engineer.fetch(path);
    return [response.status, await response.text()];
  };
  const missing = await replyTo(runPath("missing"));
  expect(missing[0]).toBe(404);
  for (const path of [runPath("elsewhere", "other"), runPath("first", "no-such-project"), runPath("a%00b")])
    expect(await replyTo(path)).toEqual(missing);

  for (const route of ["", "/replay", "/feed", "/events/0"]) {
    expect((await finance.fetch(`${runPath("first")}${route}?level=bodies`)).status).toBe(403);
    expect((await site.anonymous.fetch(`${runPath("first")}${route}?level=names`)).status).toBe(401);
  }
});
