import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runPath } from "../support/client";
import { Site, type Member } from "../support/site";
import { event, piece, smallRun } from "../support/writer";

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

const feedOf = (id: string) => engineer.items(`${runPath(id)}/feed?level=bodies`);
const nested = (depth: number) => "[".repeat(depth) + "]".repeat(depth);

test("a run is sealed by its ending, and gives its figures, answer and feed", async () => {
  const { id } = await (await site.writer()).append(...smallRun());

  expect(await engineer.run(id)).toMatchObject({
    status: "completed",
    evidence: "sealed",
    source: "runglass",
    agent: "support",
    models: ["small-1"],
    steps: 1,
    parts: 1,
    input_tokens: 9,
    output_tokens: 2,
    cache_read_tokens: null,
    cost_usd: null,
    answer: "Hello",
  });
  expect((await feedOf(id)).map(({ n, event, text, status }) => [n, event ?? text ?? status])).toEqual([
    [1, "run_created"],
    [2, "step_started"],
    [3, "Hel"],
    [4, "model_called"],
    [5, "lo"],
    [6, "run_completed"],
    [7, "completed"],
  ]);
});

test("a retry changes nothing, and a batch that overlaps adds only what is new", async () => {
  const writer = await site.writer();
  const entries = smallRun();
  for (const [from, to, next] of [
    [0, 2, 2],
    [0, 2, 2],
    [1, 4, 4],
    [0, 1, 4],
    [3, 5, 5],
    [0, 5, 5],
  ]) {
    expect(await (await writer.post({ from, entries: entries.slice(from, to) })).json()).toEqual({ next });
  }
  expect(await feedOf(writer.id)).toHaveLength(7);
  expect((await engineer.run(writer.id)).parts).toBe(1);
});

test("a gap is refused with the place to go on from", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  const response = await writer.post({ from: 3, entries: [event("run_completed")] });
  expect([response.status, await response.json()]).toMatchObject([409, { code: "gap", next: 1 }]);
});

test("a second writer of one id is refused", async () => {
  const writer = await site.writer();
  await writer.post({ from: 0, writer: "first", entries: [event("run_created")] });
  const response = await writer.post({ from: 0, writer: "second", entries: smallRun() });
  expect([response.status, (await response.json()).code]).toEqual([409, "run_conflict"]);
});

test.each([
  ["step", [event("run_created"), event("step_started", { span_id: "b7" })]],
  ["time", [event("run_created", {}, undefined, "2026-11-12T10:00:00Z")]],
  ["event", smallRun().slice(3)],
])("with no writer named, a batch that overlaps with another %s is refused, not skipped", async (_, entries) => {
  const writer = await site.writer();
  await writer.post({ from: 0, entries: smallRun().slice(0, 1) });
  await writer.post({ from: 1, entries: smallRun().slice(1) });
  const response = await writer.post({ from: 0, entries });
  expect([response.status, (await response.json()).code]).toEqual([409, "run_conflict"]);
});

describe.each([undefined, "worker-1"])("after the same twelve entries, with the writer %s", (name) => {
  const opening = [
    event("run_created"),
    ...Array.from({ length: 11 }, (_, at) => event("span_recorded", { span_id: `s${at}` })),
  ];
  const time = "2026-11-12T10:00:00Z";
  const rest = [event("tool_called", { span_id: "t" }, undefined, time), ...smallRun().slice(1)];
  async function stored() {
    const writer = await site.writer();
    const post = async (from: number, entries: object[]) => (await writer.post({ from, writer: name, entries })).json();
    expect([await post(0, opening), await post(12, rest)]).toEqual([{ next: 12 }, { next: 17 }]);
    return { post, id: writer.id };
  }

  test.each([
    ["step", event("tool_called", { span_id: "u" }, undefined, time)],
    ["time", event("tool_called", { span_id: "t" }, undefined, "2026-11-12T10:00:01Z")],
    ["type", event("step_failed", { span_id: "t" }, undefined, time)],
    ["place", opening[1]],
  ])("an event with another %s is refused, alone or in a batch that has new ones", async (_, other) => {
    const { post, id } = await stored();
    const conflict = { status: 409, code: "run_conflict", detail: expect.stringContaining("Entry 12 ") };
    expect(await post(12, [other])).toMatchObject(conflict);
    expect(await post(0, [...opening, other, ...rest.slice(1), event("noted")])).toMatchObject(conflict);
    expect(await engineer.run(id)).toMatchObject({ steps: 13, parts: 1 });
  });

  test("the same entries are a retry, however they are batched", async () => {
    const { post } = await stored();
    const all = [...opening, ...rest];
    for (const size of [1, 5, 17])
      for (let from = 0; from < all.length; from += size)
        expect(await post(from, all.slice(from, from + size))).toEqual({ next: 17 });
  });
});

test("a retry is known among events that the server added, and after an erasure", async () => {
  const [writer, admin] = [await site.writer(), await site.member("bodies", { admin: true })];
  const entries = [
    ...smallRun().slice(1),
    event("my own event", { span_id: "about a customer" }),
    event("noted", { span_id: "n" }, undefined, "2026-11-12T11:00:00.123456789+01:00"),
    ...smallRun().slice(1),
  ];
  const resend = async () => {
    for (const [from, entry] of entries.entries())
      expect(await (await writer.post({ from, entries: [entry] })).json()).toEqual({ next: 10 });
  };
  await writer.append(...entries);
  await resend();
  const erasure = await admin.send("POST", "/api/storage/erase", { by: "run", project: "default", value: writer.id });
  expect(await erasure.json()).toMatchObject({ runs: 1 });
  await resend();
  expect((await writer.post({ from: 0, entries: [event("step_started", { span_id: "b7" })] })).status).toBe(409);
});

test("a retry that shares a commit with its first sending is no conflict", async () => {
  const writer = await site.writer();
  const replies = await Promise.all(Array.from({ length: 8 }, () => writer.post({ from: 0, entries: smallRun() })));
  for (const reply of replies) expect(await reply.json()).toEqual({ next: 5 });
});

test("the reply to a retry confirms no guess at a body", async () => {
  const writer = await site.writer();
  await writer.post({ from: 0, entries: smallRun() });
  const response = await writer.post({ from: 0, entries: smallRun({ prompt: "A guess", answer: "Another" }) });
  expect(await response.json()).toEqual({ next: 5 });
});

test("requests that share a commit do not share a failure", async () => {
  const writers = await Promise.all(Array.from({ length: 20 }, () => site.writer()));
  const replies = await Promise.all(
    writers.map((writer, index) => writer.post({ from: index % 2, entries: smallRun() })),
  );
  expect(replies.map(({ status }) => status)).toEqual(writers.map((_, index) => (index % 2 ? 409 : 200)));
  for (const { id } of writers.filter((_, index) => index % 2 === 0)) expect(await feedOf(id)).toHaveLength(7);
});

describe("a malformed batch is refused whole, and the run goes on", () => {
  test.each([
    [{ type: "event" }, "entries[1].event"],
    [{ type: "texts" }, "entries[1].type"],
    [{ type: "text", span_id: "a1", text: 7 }, "entries[1].text"],
    [event("note_added", []), "entries[1].data"],
    [event("note_added", {}, undefined, "yesterday"), "entries[1].time"],
    [event("note_added", { deep: JSON.parse(nested(200)) }), "entries[1].data"],
  ])("%#: at %s", async (bad, path) => {
    const writer = await (await site.writer()).append(event("run_created"));
    const response = await writer.post({ from: 1, entries: [event("note_added"), bad] });
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringContaining(path)]);

    await writer.append(event("run_completed"));
    expect((await feedOf(writer.id)).map((item) => item.event)).toEqual(["run_created", "run_completed", undefined]);
  });
});

test("numbers, odd keys, NUL and half a surrogate pair come back as they were sent", async () => {
  const writer = await site.writer();
  const odd = String.raw`{"__proto__":{"a":1.0},"big":1794000000123456789,"nul":"a\u0000b","half":"\ud83d"}`;
  await writer.post(
    `{"from":0,"entries":[{"type":"event","event":"run_created","data":{"odd":${odd},"runglass":{"title":"a\\u0000b"}},"payload":${odd}},{"type":"event","event":"run_completed"}]}`,
  );

  const replay = await engineer.text(`${runPath(writer.id)}/replay`);
  expect(replay).toContain(`"payload":${odd}`);
  expect(replay).toContain(
    String.raw`"odd":{"__proto__":{"a":1.0},"big":1794000000123456789,"half":"\ud83d","nul":"a\u0000b"}`,
  );
  expect((await engineer.run(writer.id)).title).toBe("a\uFFFDb");
});

test("an answer that becomes text only once it is stored costs the feed no item", async () => {
  const writer = await site.writer();
  await writer.post(`{"from":0,"entries":[{"type":"event","event":"model_called","payload":{"response":NaN}}]}`);
  await writer.post({ from: 1, entries: [event("note_added"), event("run_completed")] });

  for (const route of ["feed", "replay"]) {
    const items = await engineer.items(`${runPath(writer.id)}/${route}?level=bodies`);
    expect(items.map((item) => `${item.n} ${item.event ?? item.text ?? item.type}`)).toEqual([
      "1 run_created",
      "2 model_called",
      "3 NaN",
      "4 note_added",
      "5 run_completed",
      "6 done",
    ]);
  }
});

test("data just inside the nesting limit verifies, and a payload far past it is kept as text", async () => {
  const writer = await site.writer();
  await writer.post(
    `{"from":0,"entries":[{"type":"event","event":"run_completed","data":{"deep":${nested(199)}},"payload":${nested(50_000)}}]}`,
  );
  expect((await engineer.items(`${runPath(writer.id)}/replay`)).at(-2)?.payload).toBe(nested(50_000));
});

test("a large payload that two events name is served with both", async () => {
  const large = { response: "long answer ".repeat(200_000) };
  const writer = await (await site.writer()).append(event("run_created"), event("note_added", {}, large));
  await writer.append(event("note_added", {}, large), event("run_completed"));
  expect((await engineer.items(`${runPath(writer.id)}/replay`)).map((item) => item.payload)).toEqual([
    undefined,
    large,
    large,
    undefined,
    undefined,
  ]);
});

test("pieces that were not the answer's beginning are replaced by the whole answer", async () => {
  const writer = await site.writer();
  await writer.append(
    piece("a1", "Goodb"),
    event("model_called", { span_id: "a1" }, { response: "Hello" }),
    piece("a1", "late"),
    event("run_completed"),
  );
  expect((await feedOf(writer.id)).filter(({ type }) => type === "text")).toEqual([
    { type: "text", n: 2, span_id: "a1", text: "Goodb" },
    { type: "text", n: 4, span_id: "a1", text: "Hello", replace: true },
  ]);
});

test("of nested model calls only the innermost counts, whichever arrives first", async () => {
  const calls = [
    event("model_called", {
      span_id: "outer",
      model: "gpt-4o-mini",
      input_tokens: 3000,
      output_tokens: 300,
      runglass: { cache_read_tokens: 5 },
    }),
    event("span_recorded", { span_id: "between", parent_span_id: "outer" }),
    event("model_called", {
      span_id: "inner",
      parent_span_id: "between",
      model: "gpt-4o-mini",
      input_tokens: 1000,
      output_tokens: 100,
    }),
  ];
  for (const order of ["012", "021", "102", "120", "201", "210"]) {
    const writer = await site.writer();
    for (const index of order) await writer.append(calls[Number(index)]);
    expect(await engineer.run(writer.id)).toMatchObject({
      steps: 3,
      input_tokens: 1000,
      output_tokens: 100,
      cache_read_tokens: null,
      cost_usd: 0.00021,
    });
  }
});

test("a gzip body is taken, and one that inflates past the limit is refused", async () => {
  const { client, id } = await site.writer();
  const post = (body: Buffer) =>
    client.fetch(`/api/ingest/runs/${id}`, {
      method: "POST",
      headers: { "content-encoding": "gzip" },
      body: gzipSync(body),
    });
  expect((await post(Buffer.alloc(65 * 1024 * 1024, " "))).status).toBe(413);
  expect((await post(Buffer.from(JSON.stringify({ from: 0, entries: smallRun() })))).status).toBe(200);
});

test("only an ingest key writes, it reads nothing, and an id must suit a folder", async () => {
  const writer = await (await site.writer()).append(...smallRun());
  const batch = { from: 0, entries: smallRun() };
  expect((await engineer.send("POST", "/api/ingest/runs/other", batch)).status).toBe(401);
  expect((await writer.client.fetch(runPath(writer.id))).status).toBe(401);
  for (const id of [".hidden", "a~2", "a%2Fb", "x".repeat(129)])
    expect((await writer.client.send("POST", `/api/ingest/runs/${id}`, batch)).status).toBe(400);
});

// Only the built server shows this: Next does the compressing, and drops a route's own Content-Encoding.
test.each([100, 200_000, 2_000_000])(
  "an event of %i characters reads the same plain and compressed",
  async (length) => {
    const prompt = "word ".repeat(length / 5);
    const { id } = await (await site.writer()).append(...smallRun({ prompt }));
    for (const encoding of ["identity", "gzip, deflate, br"]) {
      const response = await engineer.fetch(`${runPath(id)}/events/2`, { headers: { "accept-encoding": encoding } });
      expect((await response.json()).payload.request[0].content).toBe(prompt);
    }
  },
);
