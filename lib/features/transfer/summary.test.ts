import { expect, test } from "vitest";
import { transferSummaryOf } from "./summary";

test("a log's run that lost a step is partly read, which a folder whose outputs differ is not", () => {
  const folder = { folder: "run-1", result: "stored", evidence: "sealed", problems: [], leftOut: [] };
  const { runs } = transferSummaryOf(
    [{ ...folder, output_problems: [{ code: "output-changed" }] }],
    [
      { id: "whole", changed: true, sealed: true, faults: [] },
      { id: "cut", changed: true, sealed: true, faults: ["A step is too large."] },
    ],
  );
  expect(runs.map(({ id, detail, partly_read }) => [id, detail, partly_read])).toEqual([
    ["run-1", "output-changed", undefined],
    ["whole", undefined, undefined],
    ["cut", "A step is too large", true],
  ]);
});
