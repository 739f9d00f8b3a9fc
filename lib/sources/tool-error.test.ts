import { describe, expect, test } from "vitest";
import { factsOfUpload } from "./langsmith/facts";
import { jsonDecoder } from "./otlp/json";
import { factsOfSpans } from "./otlp/traces";
import { eventOf } from "./step-event";

function fromSpan(given: Record<string, string>) {
  const attributes = Object.entries(given).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const spans = [{ traceId: "ab".repeat(16), spanId: "cd".repeat(8), name: "find_order", attributes }];
  const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  return [...factsOfSpans(jsonDecoder.spans(Buffer.from(body)))][0];
}

function fromLangSmith(output) {
  const fields = {
    id: "r1",
    name: "find_order",
    run_type: "tool",
    end_time: "2027-01-01T00:00:00Z",
    outputs: { output },
  };
  return [...factsOfUpload({ records: [{ posted: true, fields }], rejections: [] })][0];
}

const json = JSON.stringify;

describe.each([
  ["LangSmith in Python", fromLangSmith],
  ["LangSmith in JavaScript", (kwargs) => fromLangSmith({ lc: 1, type: "constructor", kwargs })],
  [
    "LangSmith over OTLP",
    (output) => fromSpan({ "langsmith.span.kind": "tool", "gen_ai.completion": json({ output }) }),
  ],
  [
    "OpenInference",
    (output) =>
      fromSpan({
        "openinference.span.kind": "TOOL",
        "output.value": json(output),
        "output.mime_type": "application/json",
      }),
  ],
  [
    "Langfuse",
    (output) => fromSpan({ "langfuse.observation.type": "tool", "langfuse.observation.output": json(output) }),
  ],
  ["MLflow", (output) => fromSpan({ "mlflow.spanType": '"TOOL"', "mlflow.spanOutputs": json(output) })],
])("a LangChain tool's message, through %s", (_, factOf) => {
  const eventFor = (status, content) => eventOf(factOf({ type: "tool", tool_call_id: "call_1", status, content }));

  test("fails the step if its status is an error, and stays its result", () => {
    expect(eventFor("error", "No such order")).toMatchObject({
      type: "step_failed",
      data: { error: "No such order" },
      payload: { result: "No such order" },
    });
    expect(eventFor("error", [{ type: "text", text: "Denied" }]).data.error).toBe("Denied");
    expect(eventFor("error", "").data.error).toBe("The step failed.");
  });

  test("does not fail it by its words", () => {
    expect(eventFor("success", "Error: none").type).toBe("tool_called");
  });
});
