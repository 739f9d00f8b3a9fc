import { expect, test } from "vitest";
import { isStep, type Fields } from "../item";
import { langsmithFile } from "./langsmith";

const run = { id: "call", trace_id: "job", start_time: "2026-06-03T10:00:04Z", end_time: "2026-06-03T10:00:06Z" };

const stepOf = (record: Fields) => [...langsmithFile.open().read(record)].find(isStep)?.step;

test("a run from version 2 of the API has its kind, parent, model, end user and tokens", () => {
  const step = stepOf({
    ...run,
    run_type: "LLM",
    status: "SUCCESS",
    parent_run_ids: ["job", "node"],
    extra: { runtime: {} },
    metadata: { ls_model_name: "small-1", user_id: "u-1" },
    prompt_tokens: 30,
    completion_tokens: 4,
    prompt_token_details: { raw: { cache_read: 20 } },
  });
  expect(step).toMatchObject({
    kind: "model",
    parentId: "node",
    model: "small-1",
    error: undefined,
    context: { user: "u-1" },
    usage: { input: 30, output: 4, cacheRead: 20 },
  });
});

test("a run fails by its status where the export leaves out its error", () => {
  const failed = { ...run, run_type: "tool", status: "error" };
  expect(stepOf(failed)?.error).toBe("The step failed.");
  expect(stepOf({ ...failed, status: "ERROR", error_preview: "No bro" })?.error).toBe("No bro");
  expect(stepOf({ ...failed, error: "No broom", error_preview: "No bro" })?.error).toBe("No broom");
});
