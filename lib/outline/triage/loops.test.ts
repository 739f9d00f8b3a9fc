import { expect, test } from "vitest";
import type { Shape } from "../graph/shape";
import { loopIn, noteToolCall, type Repeats, type StepAround } from "./loops";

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

test("turns that overlap only by a rounded start ran one after another, and quick ones that began together did not", () => {
  const turn = (at: number, start: number, end: number): StepAround[] => [
    { id: `${at}`, shape: { kind: "chain", name: "turn", start, end, failed: false, called: null } },
  ];
  expect(loopWithin((at) => turn(at, 500 * at, 500 * at + 500.4))).toBe("call 0");
  expect(loopWithin((at) => turn(at, 0, 0.4))).toBeNull();
});

test("an agent's numbered turns ran one after another, however quick they were", () => {
  const agent = step("agent", "agent", "support", 0);
  expect(loopWithin((at) => [step(`${at}`, "chain", `step ${at + 1}`, 0), agent])).toBe("call 0");
  expect(loopWithin((at) => [step(`${at}`, "chain", `branch ${at + 1}`, 0), agent])).toBeNull();
  expect(loopWithin((at) => [step(`${at}`, "chain", "step 1", 0), agent])).toBeNull();
});

test("a loop between two wide fan-outs is kept", () => {
  const noted: Repeats = {};
  const digests = [...Array<string>(30).fill("shared"), "stuck", "stuck", "stuck", ...Array<string>(30).fill("shared")];
  for (const [at, digest] of digests.entries()) noteToolCall(noted, [digest, `${at}`, null]);
  expect(noted.repeats).toContainEqual(["30", "31", "32"]);
  expect(noted.repeats).toHaveLength(8);
});

test("a task's own tasks take that round too", () => {
  const above = [step("research", "chain", "research", 0, 4), step("main", "chain", "main", 0, 4)];
  expect(loopWithin((at) => [step(`${at}`, "chain", "work", 2 * at, 4), ...above])).toBe("call 0");
});
