import { expect, test } from "vitest";
import { factsOfUpload } from "../facts";

test("a traced function inside a guardrail does not have its free-form name declared", () => {
  const metadata = { ls_integration: "openai-agents-sdk", triggered: false };
  const place = { id: "function", parent_run_id: "guardrail", trace_id: "workflow" };
  const fields = { ...place, name: "HIV symptoms", run_type: "tool", inputs: {}, extra: { metadata } };
  const [fact] = factsOfUpload({ records: [{ posted: true, fields }], rejections: [] });
  expect(fact).toMatchObject({ phase: "start", step: { name: "HIV symptoms" } });
  expect(fact).not.toMatchObject({ step: { declared: true } });
});

test.each([
  ["langsmith-js", "Max turns exceeded", false],
  ["langsmith-js", "Error in agent run", true],
  ["langsmith-py", "Max turns exceeded", true],
])("an agent that %s reports with %j ends its run: %s", (sdk, error, fatal) => {
  const metadata = { ls_integration: "openai-agents-sdk" };
  const extra = { metadata, runtime: { sdk }, invocation_params: { handoffs: [] } };
  const fields = { id: "agent", parent_run_id: "task", trace_id: "workflow", run_type: "chain", error, extra };
  const [fact] = factsOfUpload({ records: [{ posted: true, fields }], rejections: [] });
  expect(fact).toMatchObject({ step: { error, fatal } });
});
