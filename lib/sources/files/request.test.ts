import { expect, test } from "vitest";
import type { SourceStep } from "../fact";
import { parseImport } from "./request";

const plain: SourceStep = { id: "one", kind: "tool", isRoot: false };

function importOf(step: object) {
  const items = [{ phase: "end", runId: "job", step }];
  return parseImport(JSON.stringify({ source: "otlp-file", items })).runs.get("job");
}

test("a step arrives with what its reader knows of its client's habits", () => {
  const step: SourceStep = {
    ...plain,
    ...{ client: "ai-sdk", hidesFailure: true, fatal: true, mayBeStopped: true, outputIsError: true },
    ...{ omitsCache: true, sumsCalls: true, round: 2, isTask: true, question: { ask: "May I?" } },
  };
  expect(importOf(step)).toMatchObject({ items: [{ step }], faults: [] });
});

test("a client's name, which every level sees, must be a known one", () => {
  expect(importOf({ ...plain, client: "the vault opens at nine" })).toMatchObject({ items: [] });
});
