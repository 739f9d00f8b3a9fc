import { expect, test } from "vitest";
import type { Shape } from "../graph/shape";
import { loopIn, type StepAround } from "./loops";

function step(id: string, kind: Shape["kind"], name: string, start: number, round: number | null = null): StepAround {
  return { id, shape: { kind, name, start, end: start + 1, round, failed: false, called: null } };
}

function loopWithin(around: (at: number) => StepAround[]): string | null {
  return loopIn([0, 1, 2].map((at) => ({ id: `call ${at}`, name: "search", around: around(at), agent: null })));
}

test("an agent that is invoked three times under one tracer does not repeat itself", () => {
  expect(loopWithin((at) => [step(`${at}`, "agent", "support", 2 * at)])).toBeNull();
  expect(loopWithin((at) => [step(`${at}`, "span", "attempt", 2 * at)])).toBe("call 0");
});

test("tasks take the round of their entrypoint, and a subgraph's branches only happen to", () => {
  const work = (at: number) => step(`${at}`, "chain", "work", 2 * at, 4);
  const main = step("main", "chain", "main", 0, 4);
  expect(loopWithin((at) => [work(at), main, step("root", "chain", "main", 0)])).toBe("call 0");
  expect(loopWithin((at) => [work(at), main, step("node", "chain", "main", 0, 4)])).toBeNull();
});
