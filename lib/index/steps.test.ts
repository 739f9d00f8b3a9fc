import fc from "fast-check";
import { expect, test } from "vitest";
import { stepEventOf } from "../outline/step-event";
import { Tally } from "../outline/tally/tally";
import { indexedStepOf, StepCache } from "./steps";

/** Knows only the rows that it asks for, as a commit does. */
class Commit extends StepCache {
  constructor(stored) {
    super(null, 1);
    this.stored = stored;
  }

  async prefetch(ids) {
    for (const id of ids)
      if (this.stored.has(id) && !this.known.has(id)) this.known.set(id, indexedStepOf(this.stored.get(id)));
  }
}

/** What counts, as `model input` or `model input floor`. With `isSplit`, each event is a commit of its own. */
async function counted(events, isSplit) {
  const [stored, counts] = [new Map(), new Map()];
  let steps = new Commit(stored);
  for (const [position, event] of events.entries()) {
    const step = stepEventOf(event);
    await steps.prefetchFor(step, step.usage);
    new Tally(steps.known, {
      changed: (changed) => steps.changed.add(changed),
      counted: ({ model, input, isFloor }, sign) => {
        const key = `${model} ${input}${isFloor ? " floor" : ""}`;
        counts.set(key, (counts.get(key) ?? 0) + sign);
      },
    }).add(step, step.usage, position);
    if (!isSplit) continue;
    for (const row of steps.rows()) stored.set(row.id, row);
    steps = new Commit(stored);
  }
  return [...counts].flatMap(([key, count]) => Array(count).fill(key)).sort();
}

const ended = (event, runglass, data) => ({ event, time: "2026-01-01T00:00:09Z", data: { ...data, runglass } });
const reply = (n) => ({ model: `m${n}`, input_tokens: n, output_tokens: n, started_at: "2026-01-01T00:00:01Z" });
const client = "litellm";

/** Each takes the number of the reply that it reports. */
const STEPS = {
  chain: () => ended("span_recorded", { kind: "chain" }),
  tool: () => ended("tool_called", { kind: "tool" }, { tool: "t" }),
  sum: (n) => ended("span_recorded", { kind: "agent" }, reply(n)),
  call: (n) => ended("model_called", { kind: "model", response_hash: `h${n}` }, reply(n)),
  uncounted: (n) => ended("model_called", { kind: "model" }, { model: `m${n}` }),
  embedding: (n) => ended("model_called", { kind: "embedding" }, { model: `e${n}`, input_tokens: n }),
  overwritten: (n) => ended("span_recorded", { kind: "chain", client, response_hash: `h${n}` }, reply(n)),
  streamed: (n) =>
    ended("span_recorded", { kind: "chain", client, response_hash: `h${n}` }, { ...reply(n), streamed: true }),
  copy: (n) => ended("model_called", { kind: "model", client, response_hash: `h${n}` }, reply(n)),
  bareCopy: () => ended("span_recorded", { kind: "model", client }, { started_at: reply(0).started_at }),
};

function placed(kind, n, id, parent) {
  const step = STEPS[kind](n);
  return { ...step, data: { ...step.data, span_id: id, parent_span_id: parent } };
}

test("the same calls count in any order of arrival, in one commit or in many", async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), fc.integer({ min: 1, max: 3 }), fc.nat(5));
  const runs = fc.array(step, { minLength: 2, maxLength: 6 }).chain((list) => {
    // A copy has nothing below it.
    const parentOf = (at, up) => (up < at && !/copy/i.test(list[up][0]) ? `s${up}` : null);
    const events = list.map(([kind, n, up], at) => placed(kind, n, `s${at}`, parentOf(at, up % (at || 1))));
    return fc.tuple(fc.constant(events), fc.shuffledSubarray(events, { minLength: events.length }));
  });
  const property = fc.asyncProperty(runs, async ([events, shuffled]) => {
    const expected = await counted(events, false);
    expect(await counted(shuffled, false)).toEqual(expected);
    expect(await counted(shuffled, true)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("an embedding inside a chat call is another call, and inside an embedding the same one", async () => {
  const within = (outer) => counted([placed("embedding", 1, "b", "a"), placed(outer, 2, "a", null)], true);
  expect(await within("call")).toEqual(["e1 1", "m2 2"]);
  expect(await within("embedding")).toEqual(["e1 1"]);
});
