import { expect, onTestFinished, test, vi } from "vitest";
import { isStep, type Fields } from "../item";
import { langfuse } from "./langfuse";
import { LANGFUSE_COLUMNS } from "./langfuse-rows";
import { rowOf } from "./table";

const [at, end] = ["2026-06-03T10:00:04Z", "2026-06-03T10:00:06Z"];
const trace = { id: "t1", timestamp: at, name: "job", bookmarked: false };
const span = { id: "one", traceId: "t1", type: "SPAN", startTime: at, endTime: end };
const score = { id: "s1", traceId: "t1", timestamp: end, name: "fit", dataType: "NUMERIC", value: 0.5 };

function itemsOf(...records: Fields[]) {
  const reader = langfuse.open();
  return [...records.flatMap((record) => [...reader.read(record)]), ...(reader.finish?.() ?? [])];
}

const scoresOf = (...records: Fields[]) =>
  itemsOf(...records).flatMap((item) => (item.phase === "score" ? [[item.step, item.value]] : []));

test("a session's score is named as left out, and is no run", () => {
  expect(() => itemsOf({ ...score, traceId: null, sessionId: "chat-1" })).toThrow(/no trace/);
  expect(() => itemsOf({ ...score, traceId: "", sessionId: "chat-1" })).toThrow(/no trace/);
});

test("a score's value may have a decimal comma, and one that is missing is named", () => {
  expect(scoresOf({ ...score, value: "0,5" })).toEqual([[undefined, 0.5]]);
  for (const dataType of ["NUMERIC", "BOOLEAN", "CATEGORICAL"])
    expect(() => itemsOf({ ...score, dataType, value: null })).toThrow(/without a name or a value/);
});

test("spaces around an id in a table make no other run", () => {
  expect(rowOf(["traceId", "input"], [" t1 ", " a "], LANGFUSE_COLUMNS)).toEqual({ traceId: "t1", input: " a " });
});

test("text that looks like a list is no score", () => {
  expect(scoresOf({ ...span, statusMessage: '["No such patient"]', userId: "[7]" })).toEqual([]);
});

test("a download fails with its top observation, also where that names a parent in another service", () => {
  const observations = [{ ...span, parentObservationId: "elsewhere", level: "ERROR", statusMessage: "No broom" }];
  const steps = itemsOf({ trace, observations }).filter(isStep);
  expect(steps.find(({ step }) => step.isRoot)?.step.error).toBe("No broom");
});

const later = "2026-06-03T10:00:05Z";
const failed = { ...span, parentObservationId: "elsewhere", level: "ERROR", statusMessage: "No broom" };
const below = { ...span, id: "two", parentObservationId: "one" };

test.each<[string, Fields[], boolean]>([
  ["a remote parent", [failed, below], true],
  ["a remote parent, and a trace that began with it", [{ ...failed, type: "GENERATION", traceTimestamp: at }], true],
  ["a mark as the root", [{ ...failed, type: "GENERATION", isRootObservation: true }], true],
  [
    "a retry under the same remote parent",
    [
      { ...failed, endTime: later },
      { ...below, parentObservationId: "elsewhere", startTime: later },
    ],
    false,
  ],
  ["a parent that recovered", [failed, { ...span, id: "elsewhere", parentObservationId: "remote" }], false],
  ["a trace that began earlier", [{ ...failed, startTime: later, traceTimestamp: at }], false],
  ["nothing to show that a call is the top", [{ ...failed, type: "GENERATION" }], false],
])("a batch whose failed observation has %s fails or not, in either order", (_, rows, hasFailed) => {
  for (const order of [rows, rows.toReversed()]) {
    const root = itemsOf(...order)
      .filter(isStep)
      .find(({ step }) => step.isRoot);
    expect(root?.step.error).toBe(hasFailed ? "No broom" : undefined);
  }
});

test("the time of a first token is in UTC where it names no zone", () => {
  vi.stubEnv("TZ", "America/Lima");
  onTestFinished(() => void vi.unstubAllEnvs());
  const call = { ...span, type: "GENERATION", completionStartTime: "2026-06-03 10:00:04.250000" };
  expect(itemsOf(call).find(isStep)?.step.firstTokenMs).toBe(250);
});

test.each(["GENERATION", "TOOL"])("a %s that has not ended has its one moment and no duration", (type) => {
  const [{ step }] = itemsOf({ ...span, type, endTime: null }).filter(isStep);
  expect([step.startedAt, step.endedAt]).toEqual([undefined, Date.parse(at) * 1000]);
});

const rootOf = (...records: Fields[]) =>
  itemsOf(...records)
    .filter(isStep)
    .find(({ step }) => step.isRoot)?.step;

test("a trace has the thread, end user and tags that only its inner observations name, in either order", () => {
  const top = { ...span, userId: "", sessionId: "", tags: ["beta"] };
  const inner = { ...below, userId: "u-1", sessionId: "chat-1", tags: ["paid"] };
  for (const order of [
    [top, inner],
    [inner, top],
  ]) {
    const context = rootOf(...order)?.context;
    expect(context).toMatchObject({ user: "u-1", thread_id: "chat-1" });
    expect(context?.tags?.toSorted()).toEqual(["beta", "paid"]);
  }
});

test("a trace has its top observation's own metadata, and its own row goes over that", () => {
  const top = { ...span, metadata: { plan: "gold", thread_id: "graph-1", "resourceAttributes.host.name": "box" } };
  expect(rootOf(top)?.context).toEqual({ thread_id: "graph-1", metadata: { plan: "gold", thread_id: "graph-1" } });
  expect(rootOf(top, { ...trace, sessionId: "chat-1" })?.context?.thread_id).toBe("chat-1");
});

test("an empty text is no body", () => {
  const [{ step }] = itemsOf({ ...span, input: "", output: "" }).filter(isStep);
  expect([step.input, step.output]).toEqual([undefined, undefined]);
});

test("a stream of the AI SDK ends as its attributes say, whether they are nested or spelt with dots", () => {
  const stream = { "ai.operationId": "ai.streamText" };
  expect(rootOf({ ...span, metadata: { attributes: stream, scope: { name: "ai" } } })?.error).toMatch(/^AbortError/);

  const dotted = (operation: string, reason: string) => ({
    "scope.name": "ai",
    "attributes.ai.operationId": operation,
    "attributes.ai.response.finishReason": reason,
  });
  const whole = rootOf({ ...span, metadata: dotted("ai.streamText", "stop") });
  expect([whole?.error, whole?.hidesFailure]).toEqual([undefined, undefined]);
  expect(rootOf({ ...span, metadata: dotted("ai.streamText", "other") })?.hidesFailure).toBe(true);
  const call = { ...failed, type: "GENERATION", metadata: dotted("ai.streamText.doStream", "length") };
  expect(itemsOf(call).find(isStep)?.step).toMatchObject({ error: "No broom", fatal: true, finishReason: "length" });
});

test("a count of none is kept where it is written as text", () => {
  const usageDetails = { input: "30", output: "4", input_cached_tokens: "0" };
  const [{ step }] = itemsOf({ ...span, type: "GENERATION", usageDetails }).filter(isStep);
  expect(step.usage).toMatchObject({ input: 30, output: 4, cacheRead: 0 });
});
