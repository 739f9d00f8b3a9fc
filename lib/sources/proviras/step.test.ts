import { expect, test } from "vitest";
import { capture } from "@/e2e/support/captures";
import { answerOf } from "../../feed/answer";
import { eventOf } from "../step-event";
import { readCutJson } from "./cut-json";
import { stepFactOf } from "./step";

const eventFor = (fields) => eventOf(stepFactOf("s1", { stepId: "a", latencyMs: 5, ...fields }));

test("JSON that is cut anywhere is still read, and what is read was really sent", () => {
  const text = String.raw`{"a": [1234, true, {"b": "x\\ \"y\" \ud83d\ude00 😀 z"}], "c": null, "d": "end"}`;
  const words = JSON.parse(text).a[2].b;
  for (let length = 1; length < text.length; length++) {
    const { value, isCut } = readCutJson(`${text.slice(0, length)}...[truncated]`);
    expect([isCut, typeof value], text.slice(0, length)).toEqual([true, "object"]);
    expect([undefined, 1234]).toContain(value.a?.[0]);
    const read = value.a?.[2]?.b?.replace(/…$/, "") ?? "";
    expect(words.startsWith(read) && read.isWellFormed(), text.slice(0, length)).toBe(true);
  }
});

test("a cut prompt is marked, and reads as a conversation", () => {
  const { data, payload } = eventFor({
    runType: "llm",
    input: '{"prompts": ["System: Be brief\\nHuman: Wher...[truncated]',
  });
  expect(data.runglass.truncated).toBe(true);
  expect(payload.request).toEqual([
    { role: "system", content: "Be brief" },
    { role: "user", content: "Wher…" },
  ]);
});

test.each(["py-2.1.1-agent", "js-2.1.1-agent"])("in %s, a cut that comes after the answer leaves it whole", (name) => {
  const { requests, expected } = capture(`proviras/${name}`);
  const call = requests.map(({ body }) => JSON.parse(String(body))).findLast(({ runType }) => runType === "llm");
  const answerEnds = call.output.indexOf('"', call.output.indexOf("CANARY-answer")) + 1;
  for (let length = answerEnds; length < call.output.length; length++) {
    const { data, payload } = eventFor({ ...call, output: `${call.output.slice(0, length)}...[truncated]` });
    expect([answerOf(payload), data.output_tokens, data.model], call.output.slice(0, length)).toEqual([
      expected.final_answer,
      call.tokens.completionTokens,
      call.model,
    ]);
    expect(data.finish_reason ?? "stop").toBe("stop");
  }
});

test("a tool's name comes from its message, and never from the words inside it", () => {
  const output = JSON.stringify({
    output: String.raw`content="it's name='payroll' \xe9" name='lookup' tool_call_id='c1'`,
  });
  const { data, payload } = eventFor({ runType: "tool", input: `{"input": "{'deep': True, 'q': 'a'}"}`, output });
  expect(data.tool).toBe("lookup");
  expect(payload).toMatchObject({ args: { deep: true, q: "a" }, result: "it's name='payroll' é" });
  expect(eventFor({ runType: "tool", output: '{"output": {"name": "payroll"}}' }).data.tool).toBeUndefined();
});

test("cached tokens that the provider counts apart are added to the input", () => {
  const llmCall = {
    model: "claude-sonnet-4-5",
    inputTokens: 900,
    outputTokens: 7,
    cacheReadTokens: 100,
    cacheWriteTokens: 20,
  };
  expect(eventFor({ runType: "llm", llmCall }).data).toMatchObject({
    input_tokens: 1020,
    runglass: { cache_read_tokens: 100 },
  });
});

test.each([
  ["GraphInterrupt((Interrupt(value='ok?'),))Traceback (most recent call last):", true, undefined],
  ['[{"value":"ok?"}]\n\nGraphInterrupt: [{"value":"ok?"}]\n    at interrupt (a.js:1:1)', true, undefined],
  ["ParentCommand(Command(goto='billing'))Traceback (most recent call last):", undefined, undefined],
  [
    "ValueError('no GraphInterrupt here')Traceback (most recent call last):",
    undefined,
    "ValueError('no GraphInterrupt here')",
  ],
  ["boom\n\nTypeError: boom\n    at run (a.js:1:1)", undefined, "TypeError: boom"],
  ["GeneratorExit()Traceback (most recent call last):", undefined, "CancelledError: GeneratorExit()"],
  ["Abort\n\nError: Abort\n    at listener (a.js:1:1)", undefined, "CancelledError: Error: Abort"],
  ["Aborted by the bank\n\nError: Aborted by the bank\n    at pay (a.js:1:1)", undefined, "Error: Aborted by the bank"],
])("pauses, handovers and aborts are told from failures: %j", (thrown, waiting, error) => {
  const { data, payload } = eventFor({ runType: "chain", error: thrown });
  expect([data.runglass.waiting, data.error]).toEqual([waiting, error]);
  expect(payload.stack ?? payload.signal).toBe(thrown);
});

test("a call with neither an end nor a latency has no start, and so no duration", () => {
  const call = { runType: "tool", startedAt: "2026-06-03T10:00:04Z" };
  expect(eventFor(call).data).toHaveProperty("started_at");
  expect(eventFor({ ...call, latencyMs: null }).data).not.toHaveProperty("started_at");
});
