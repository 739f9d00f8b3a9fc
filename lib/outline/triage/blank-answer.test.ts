import { expect, test } from "vitest";
import { Outline } from "../tree/outline";
import { treeOf } from "../tree/tree";
import { blankAnswerIn } from "./blank-answer";

/** As the tracers record a graph: its `output` is also the response of the run's ending. */
function blankAnswerOf(state) {
  const events = [
    { event: "span_recorded", data: { span_id: "root", runglass: { kind: "agent" } }, payload: { output: state } },
    { event: "run_completed", data: {}, payload: { response: state.output } },
  ];
  const outline = new Outline();
  for (const [at, { event, data }] of events.entries())
    outline.add({ type: "event", n: at + 1, time: "2026-01-01T00:00:00.000Z", event, data });
  return blankAnswerIn(treeOf(outline), async ({ n }) => events[n - 1].payload);
}

test("an ending that copies a state's blank `output` is an empty answer only if the state has no other", async () => {
  expect(await blankAnswerOf({ output: "", report: "Rain" })).toBeNull();
  expect(await blankAnswerOf({ output: "", report: "" })).toMatchObject({ step: { step: { id: "root" } } });
});
