import { expect, test } from "vitest";
import { isStep, type Fields } from "../item";
import { langfuse } from "./langfuse";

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
});

test("a score that several exports repeat counts once", () => {
  const spans = [
    { ...span, fit: [0.5] },
    { ...span, id: "two", fit: [1] },
  ];
  const onSteps = [
    ["one", 0.5],
    ["two", 1],
  ];
  expect(scoresOf(...spans, { ...trace, fit: [0.5, 1] })).toEqual(onSteps);
  expect(scoresOf(...spans, { ...trace, fit: [0.75] }, { ...score, observationId: "one" })).toEqual(onSteps);
  expect(scoresOf({ ...trace, fit: ["True"] }, { ...score, dataType: "BOOLEAN", value: 1 })).toEqual([
    [undefined, true],
  ]);
  expect(scoresOf({ ...trace, fit: [0.5, 0.1] }, score)).toEqual([
    [undefined, 0.5],
    [undefined, 0.1],
  ]);
});

test("text that looks like a list is no score", () => {
  expect(scoresOf({ ...span, statusMessage: '["No such patient"]', userId: "[7]" })).toEqual([]);
});

test("a download fails with its top observation, also where that names a parent in another service", () => {
  const observations = [{ ...span, parentObservationId: "elsewhere", level: "ERROR", statusMessage: "No broom" }];
  const steps = itemsOf({ trace, observations }).filter(isStep);
  expect(steps.find(({ step }) => step.isRoot)?.step.error).toBe("No broom");
});
