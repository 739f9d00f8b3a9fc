import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { EVIDENCE, readObjects } from "../../fixtures/conformance";
import { isCanonicalLine } from "./canonical-line";
import { lineOf, parseLine } from "./line";

test("the quick check agrees with writing the line out, on lines with a small edit", () => {
  const lines = readObjects(join(EVIDENCE, "shown.jsonl")).map(({ line }) => lineOf(parseLine(line)));
  const insert = fc.constantFrom("", " ", "0", ".0", "-", "e1", "z", "A", '"a":1,', '"":-0,', ',"z":{"b":1,"a":2}');
  const edit = fc.tuple(fc.constantFrom(...lines), fc.nat(), fc.constantFrom(0, 0, 1, 24), insert);
  const verdicts = { true: 0, false: 0 };
  for (const [original, place, removed, inserted] of fc.sample(edit, { seed: 2026, numRuns: 20_000 })) {
    const at = place % original.length;
    const line = original.slice(0, at) + inserted + original.slice(at + removed);
    let event;
    try {
      event = parseLine(line);
    } catch {
      continue;
    }
    const isCanonical = lineOf(event) === line;
    expect(isCanonicalLine(line, event), line).toBe(isCanonical);
    verdicts[isCanonical]++;
  }
  expect(Math.min(verdicts.true, verdicts.false)).toBeGreaterThan(200);
});

test("a line that leaves out an optional field is not canonical", () => {
  const line = '{"actor":"a","component":"c","run_id":"r","seq":0,"time":"t","type":"x"}';
  expect(isCanonicalLine(line, parseLine(line))).toBe(false);
});
