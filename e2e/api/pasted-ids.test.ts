import { afterAll, beforeAll, expect, test } from "vitest";
import { runPath, type Client } from "../support/client";
import { LocalSite } from "../support/local-site";
import type { Member } from "../support/site";
import { chat, exportSpans, span } from "../support/spans";
import { event, smallRun } from "../support/writer";

const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
const UUID = "0195c1de-7a2b-7c3d-8e4f-5a6b7c8d9e0f";

let site: LocalSite;
let support: Member, engineer: Member;

const found = async (viewer: Client, q: string) => (await viewer.json(`/api/runs?${new URLSearchParams({ q })}`)).runs;
const idsFor = async (viewer: Client, q: string) => (await found(viewer, q)).map(({ id }: { id: string }) => id).sort();

beforeAll(async () => {
  site = await LocalSite.start();
  [support, engineer] = await Promise.all([site.member("names"), site.member("bodies")]);
  const record = async (id: string, ...entries: object[]) => (await site.writer(id)).append(...entries);
  const inThread = (thread_id: string) => event("run_created", { runglass: { thread_id } });
  await exportSpans(await site.ingest(), span(TRACE, 1, { attributes: chat("small-1", 1, 1) }));
  await record(UUID, ...smallRun());
  await record("nightly.v2", ...smallRun());
  await record("turn-a", inThread("chat-42"));
  await record("turn-b", inThread("chat-42"));
  await record("refund", inThread("Ann and the desk"));
  await record("order", event("tool_called", { span_id: "t" }, { args: { order: 884211, count: 77 } }));
  await record("labelled", event("run_created", { runglass: { metadata: { ticket: 55012 } } }));
  await record("counted", event("model_called", { span_id: "m", input_tokens: 884211 }));
  const prompt = `trace_id ${TRACE} ${UUID} nightly v2 chat 420 refund traceparent 00 01 http runs p default`;
  await record("talks-of-them", ...smallRun({ prompt }));
});
afterAll(() => site.close());

test.each([
  [`trace_id=${TRACE}`, TRACE],
  [`"traceId": "${TRACE.toUpperCase()}",`, TRACE],
  [`12:00:01 ERROR trace.id=0x${TRACE} ${Array.from({ length: 70 }, (_, at) => `w${at}`).join(" ")}`, TRACE],
  [`00-${TRACE}-00f067aa0ba902b7-01`, TRACE],
  [`traceparent: 00-${TRACE}-00f067aa0ba902b7-01`, TRACE],
  [`http://runglass.example/p/default/runs/${TRACE}?step=1#x`, TRACE],
  [`see https://runglass.example/r/${UUID}.`, UUID],
  [`${runPath(UUID)}/feed?level=names`, UUID],
  [`${TRACE}.`, TRACE],
  ["4bf92f35-77b3-4da6-a3ce-929d0e0e4736", TRACE],
  [UUID.replaceAll("-", ""), UUID],
  [`(${UUID}~2)`, UUID],
  ["nightly.v2.", "nightly.v2"],
])("%s finds its run alone", async (q, id) => {
  expect([await idsFor(support, q), await idsFor(engineer, q)]).toEqual([[id], [id]]);
});

test.each(["chat-42", "thread_id=chat-42"])("the thread %s finds its runs alone, at bodies only", async (q) => {
  expect([await idsFor(engineer, q), await idsFor(support, q)]).toEqual([["turn-a", "turn-b"], []]);
});

test("an id that is also a word finds both, and one that no run has is looked for as words", async () => {
  expect(await idsFor(engineer, "refund")).toEqual(["refund", "talks-of-them"]);
  expect(await idsFor(engineer, "Ann and the desk")).toEqual(["refund"]);
  expect(await idsFor(engineer, "chat-420")).toEqual(["talks-of-them"]);
});

test("a number in a body or in metadata is found at bodies, and a count of tokens is not", async () => {
  expect(await found(engineer, "#884211")).toMatchObject([{ id: "order", match: { step: "t", text: "884211" } }]);
  expect(await idsFor(engineer, "55012")).toEqual(["labelled"]);
  expect([await idsFor(support, "884211"), await idsFor(support, "55012")]).toEqual([[], []]);
});

test.each([
  ["/api/runs?staus=failed", "staus", 'Did you mean "status"?'],
  ["/api/runs?customer=", "customer", "Use any of project, q, "],
  ["/api/runs?q=a&q=b", "q", "is given twice"],
  ["/api/runs/download?cursor=x", "cursor", "is not a known parameter"],
  ["/api/projects/default/overview?from=2026-01-01", "from", "is not a known parameter"],
  [`${runPath(UUID)}/feed?levle=names`, "levle", 'Did you mean "level"?'],
  ["/api/tokens?all=1", "all", "This route takes none."],
])("%s is a 400 that names the parameter", async (path, name, advice) => {
  const response = await engineer.fetch(path);
  expect([response.status, await response.json()]).toMatchObject([
    400,
    { path: name, detail: expect.stringContaining(advice) },
  ]);
});

test("a file is not sent whole to someone who asked for less", async () => {
  const statusAt = async (level: string) => (await engineer.fetch(`${runPath(UUID)}/export?level=${level}`)).status;
  expect([await statusAt("names"), await statusAt("bodies")]).toEqual([403, 200]);
});
