import fc from "fast-check";
import { expect, test } from "vitest";
import type { StepEvent } from "../step-event";
import { Tally } from "./tally";

function ended(spanId: string | null, parentId: string | null, input: number | null): StepEvent {
  const usage =
    input === null ? null : { model: null, provider: null, input, output: null, cacheRead: null, cacheWrite: null };
  return { spanId, parentId, phase: "end", model: null, outerModel: null, tool: null, isBoundary: false, usage };
}

function count(events: StepEvent[]) {
  const total = { steps: 0, input: 0 };
  const tally = new Tally(new Map(), { counted: ({ input }, sign) => (total.input += sign * (input ?? 0)) });
  events.forEach((event, position) => (total.steps += Number(tally.add(event, event.usage, position).isNew)));
  return total;
}

function isAbove(events: StepEvent[], upper: StepEvent, lower: StepEvent) {
  let parentId = lower.parentId;
  for (let hops = 0; hops < events.length && parentId !== upper.spanId; hops++)
    parentId = events.find(({ spanId }) => spanId === parentId)?.parentId ?? null;
  return parentId === upper.spanId;
}

test("in any order, with missing parents and cycles, only calls with no call below them count", () => {
  const forest = fc
    .array(fc.tuple(fc.option(fc.nat(9)), fc.option(fc.integer({ min: 1, max: 999 }), { freq: 2 })), { maxLength: 8 })
    .map((steps) =>
      steps.map(([parent, input], index) =>
        ended(`s${index}`, parent === null || parent === index ? null : `s${parent}`, input),
      ),
    )
    .chain((events) => fc.shuffledSubarray(events, { minLength: events.length }));

  const property = fc.property(forest, (events) => {
    const calls = events.filter(({ usage }) => usage !== null);
    const innermost = calls.filter((call) => !calls.some((other) => isAbove(events, call, other)));
    expect(count(events)).toEqual({
      steps: events.length,
      input: innermost.reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0),
    });
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test("a start and its end are one step, and a second end or one with no id is another", () => {
  const start: StepEvent = { ...ended("a", null, null), phase: "start" };
  expect(count([start, ended("a", null, 1)])).toEqual({ steps: 1, input: 1 });
  expect(count([start, ended("a", null, 1), ended("a", null, 2), ended(null, null, 4), ended(null, null, 8)])).toEqual({
    steps: 4,
    input: 15,
  });
});
