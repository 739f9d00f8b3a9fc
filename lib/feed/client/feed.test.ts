import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { openFeed } from "../../../sdk/src/feed/index";

const text = (n, words = `piece ${n}`) => ({ type: "text", n, text: words });
const done = (n) => ({ type: "done", n, status: "completed", run_id: "r" });
const frames = (...items) => items.map((item) => `data: ${JSON.stringify(item)}\n\n`).join("");
const opened = (response) => response.writeHead(200, { "content-type": "text/event-stream" });
const sends =
  (...items) =>
  (response) =>
    opened(response).end(frames(...items));

/** Answers each request with the next reply. */
async function serve(...replies) {
  const requests = [];
  const server = createServer((request, response) => replies[requests.push(request) - 1](response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const afters = () => requests.map((request) => new URL(request.url, "http://site").searchParams.get("after"));
  return {
    requests,
    afters,
    where: { url: `http://127.0.0.1:${server.address().port}/`, project: "p", run: "r", level: "bodies" },
  };
}

async function all(feed) {
  const items = [];
  for await (const item of feed) items.push(item);
  return items;
}

test("resumes after half an item, an outage and a shutdown, with no gap and no repeat", async () => {
  const { where, afters } = await serve(
    (response) => opened(response).end(`: hello\n\n${frames(text(1))}data: {"type":"te`),
    (response) => response.writeHead(503).end(),
    sends(text(2), { type: "dropped", reason: "shutdown" }),
    sends(done(3)),
  );
  const states = [];
  expect(await all(openFeed({ ...where, onState: (state) => states.push(state) }))).toEqual([
    text(1),
    text(2),
    done(3),
  ]);
  expect(afters()).toEqual([null, "1", "1", "2"]);
  expect(states.join(" ")).toBe("connecting live reconnecting reconnecting live reconnecting live ended");
});

test("joins a character that is cut between chunks, and uses the given parser", async () => {
  const bytes = new TextEncoder().encode(frames(text(1, "東京 🙂"), done(2)));
  const body = ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));
  const feed = openFeed({
    ...(await serve()).where,
    fetch: async () => new Response(body, { headers: { "content-type": "text/event-stream" } }),
    parse: (line) => ({ ...JSON.parse(line), parsed: true }),
  });
  expect((await all(feed))[0]).toEqual({ ...text(1, "東京 🙂"), parsed: true });
});

test("gives up on a silent connection and opens another", async () => {
  const { where } = await serve((response) => opened(response).write(": hello\n\n"), ...Array(9).fill(sends(done(1))));
  expect(await all(openFeed({ ...where, silenceMs: 300 }))).toEqual([done(1)]);
});

test("says so and starts again when the log was rewritten", async () => {
  const rewritten = { type: "dropped", reason: "rewritten" };
  const { where, afters } = await serve(sends(text(1), rewritten), sends(done(1)));
  expect(await all(openFeed(where))).toEqual([text(1), rewritten, done(1)]);
  expect(afters()).toEqual([null, null]);
});

test("waits for a rewritten run to be stored again, and for no other missing run", async () => {
  const rewritten = { type: "dropped", reason: "rewritten" };
  const missing = (response) => response.writeHead(404).end(JSON.stringify({ code: "not_found" }));
  const { where } = await serve(sends(text(1), rewritten), missing, sends(done(1)), missing);
  expect(await all(openFeed(where))).toEqual([text(1), rewritten, done(1)]);
  await expect(all(openFeed(where))).rejects.toMatchObject({ code: "not_found" });
});

test("throws the server's reason once access is lost", async () => {
  const { where, requests } = await serve(sends({ type: "dropped", reason: "access" }), (response) =>
    response.writeHead(403).end(JSON.stringify({ code: "level_too_high", detail: "Ask for names." })),
  );
  await expect(all(openFeed({ ...where, token: "t" }))).rejects.toMatchObject({
    code: "level_too_high",
    status: 403,
    message: "Ask for names.",
  });
  expect(requests[1].headers.authorization).toBe("Bearer t");
});

test("refuses an address that is mistyped or serves something else", async () => {
  const { where } = await serve((response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"));
  await expect(all(openFeed(where))).rejects.toMatchObject({ code: "not_a_feed" });
  await expect(all(openFeed({ ...where, url: "example" }))).rejects.toThrow("site's address");
});

test("with stay it reads on past a done, until the server has no more", async () => {
  const { where, afters } = await serve(sends(done(1)), sends(done(2)), (response) => response.writeHead(204).end());
  expect(await all(openFeed({ ...where, stay: true }))).toEqual([done(1), done(2)]);
  expect(afters()).toEqual([null, "1", "2"]);
});

test("leaving the loop closes the connection", async () => {
  let closed;
  const { where } = await serve((response) => {
    closed = once(response, "close");
    opened(response).write(frames(text(1)));
  });
  for await (const item of openFeed(where)) if (item.n === 1) break;
  await expect(closed).resolves.toEqual([]);
});
