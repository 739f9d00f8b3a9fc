import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import getPort from "get-port";
import { afterAll, beforeAll, expect, test } from "vitest";
import { Client, itemsIn, runPath } from "../support/client";
import { NGINX, startNginx } from "../support/nginx";
import { Site, type Member } from "../support/site";
import { until } from "../support/wait";
import { event, piece, smallRun } from "../support/writer";

let site: Site;
let engineer: Member;

beforeAll(async () => {
  site = await Site.start();
  engineer = await site.member("bodies");
});
afterAll(() => site.close());

const feed = (id: string, query = "") => `${runPath(id)}/feed?level=bodies${query}`;
const SSE = { accept: "text/event-stream" };

async function expectItemsOneByOne(viewer: Client) {
  const writer = await (await site.writer()).append(event("run_created"));
  const stream = await viewer.stream(feed(writer.id));
  for (const word of ["one", "by", "one again"]) {
    await writer.append(piece("a1", word));
    await until(() => stream.items.at(-1)?.text === word, `the piece "${word}"`);
  }
  await writer.append(event("run_completed"));
  await stream.ended;
  expect(stream.items.map(({ n }) => n)).toEqual([1, 2, 3, 4, 5, 6]);
}

test("a viewer gets each item while the run goes on, and the stream ends with it", () => expectItemsOneByOne(engineer));

test.skipIf(NGINX === null)("items arrive one by one through nginx with buffering and gzip on", async () => {
  const proxy = await startNginx(await getPort({ host: "127.0.0.1" }), site.url);
  try {
    await expectItemsOneByOne(new Client(proxy.url, engineer.token));
  } finally {
    await proxy.close();
  }
});

test("text pieces exist only at bodies", async () => {
  const { id } = await (await site.writer()).append(...smallRun({ answer: "CANARY" }));
  expect(await engineer.text(feed(id))).toContain('"CAN"');
  for (const level of ["names", "usage"]) {
    const items = await engineer.items(`${runPath(id)}/feed?level=${level}`);
    expect(items.map(({ type, n }) => `${n} ${type}`)).toEqual(["1 event", "2 event", "3 event", "4 event", "5 done"]);
    expect(JSON.stringify(items)).not.toContain("CAN");
  }
});

test("server-sent events carry n as their id, and Last-Event-ID outranks the address", async () => {
  const { id } = await (await site.writer()).append(...smallRun());
  const body = await engineer.text(feed(id, "&after=1"), { headers: { ...SSE, "last-event-id": "5" } });
  const frames = body.split("\n\n").filter((frame) => frame !== "" && !frame.startsWith(":"));
  expect(frames.map((frame) => /^id: (\d+)\ndata: (.*)$/.exec(frame)?.slice(1))).toEqual([
    ["6", expect.stringContaining('"event":"run_completed"')],
    ["7", JSON.stringify({ type: "done", status: "completed", run_id: id, n: 7 })],
  ]);
});

test("a feed with nothing to say yet still answers, with a heartbeat", async () => {
  const { id } = await (await site.writer()).append(event("run_created"));
  const reader = (await engineer.fetch(feed(id, "&after=1"), { headers: SSE })).body?.getReader();
  expect(new TextDecoder().decode((await reader?.read())?.value)).toBe(":\n\n");
  await reader?.cancel();
});

test("at or past the last done the reply is 204", async () => {
  const { id } = await (await site.writer()).append(...smallRun());
  const statuses = [6, 7, 8, 10 ** 14].map(async (after) => (await engineer.fetch(feed(id, `&after=${after}`))).status);
  expect(await Promise.all(statuses)).toEqual([200, 204, 204, 204]);
});

test("the feed and a resume need a level, a place must be a count, and an open run has no replay", async () => {
  const { id } = await (await site.writer()).append(event("run_created"));
  const codeOf = async (path: string) => (await (await engineer.fetch(runPath(id) + path)).json()).code;
  expect(await codeOf("/feed")).toBe("level_required");
  expect(await codeOf("/replay?after=1")).toBe("level_required");
  expect(await codeOf("/feed?level=names&after=-1")).toBe("invalid_request");
  expect(await codeOf("/replay")).toBe("run_open");
});

test("payloads=omit leaves out the payload keys and nothing else", async () => {
  const { id } = await (await site.writer()).append(...smallRun());
  const whole = await engineer.items(feed(id));
  expect(whole.some((item) => "payload" in item)).toBe(true);
  expect(await engineer.items(feed(id, "&payloads=omit"))).toEqual(whole.map(({ payload, ...rest }) => rest));
});

test("a viewer who does not read holds nobody up, and later misses nothing", async () => {
  const writer = await (await site.writer()).append(event("run_created"));
  const request = get(site.url + feed(writer.id), { headers: { authorization: `Bearer ${engineer.token}` } });
  const [stalled] = (await once(request, "response")) as [IncomingMessage];
  const eager = await engineer.stream(feed(writer.id));

  // Far more than the sockets between the two can hold.
  for (let batch = 0; batch < 24; batch++) await writer.append(piece("a1", String(batch).repeat(1_000_000)));
  await writer.append(event("run_completed"));
  await eager.ended;

  expect(eager.items).toHaveLength(27);
  expect(itemsIn(await text(stalled))).toEqual(eager.items);
});

test("tail prints a run as it goes, readably or as items", async () => {
  const entries = smallRun({ answer: "Hello \u001b[2J there" });
  const writer = await (await site.writer()).append(...entries.slice(0, 3));
  const tail = site.spawn(["tail", "default", writer.id]);
  await until(() => tail.stdout.endsWith("Hel"), "the first piece");
  await writer.append(...entries.slice(3));

  expect(await tail.exited).toBe(0);
  expect(tail.stdout).toMatch(/model_called {2}small-1 {2}9 in, 2 out/);
  expect(tail.stdout).toContain("there");
  expect(tail.stdout).not.toContain("\u001b");
  expect(itemsIn(await site.ok(["tail", "default", writer.id, "--json"]))).toEqual(
    await engineer.items(feed(writer.id)),
  );
  expect(await site.run(["tail", "default", "missing"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("The project default has no run missing"),
  });
});
