import { expect, test } from "vitest";
import { eventOf } from "./step-event";

test("a program's own record of a reply is kept whole beside its words", () => {
  const output = { text: "Rain", output: { city: "Oslo" } };
  const { payload } = eventOf({ phase: "end", runId: "run", step: { id: "call", kind: "model", output } });
  expect(payload).toEqual({ response: "Rain", output });
});
