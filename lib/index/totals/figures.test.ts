import fc from "fast-check";
import { expect, test } from "vitest";
import { Figures } from "./figures";
import { FiguresReader } from "./figures-reader";

const amount = fc.option(fc.oneof(fc.nat(), fc.maxSafeInteger(), fc.double({ min: 1e-9, max: 1e30, noNaN: true })));
const run = fc.record({
  sign: fc.constantFrom(1, -1),
  failed: fc.boolean(),
  ms: fc.option(fc.nat()),
  spend: fc.tuple(amount, amount, amount, fc.boolean(), fc.constantFrom(true, undefined)),
  calls: fc.option(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom([], [3, 2, 5])), { nil: undefined }),
});
const figures = fc
  .tuple(fc.array(run, { maxLength: 3 }), fc.oneof(fc.constant(0n), fc.bigInt()))
  .map(([runs, scored]) => {
    const made = Object.assign(new Figures(), { scored });
    for (const { sign, failed, ms, spend, calls } of runs) made.count(sign, failed, ms, spend, calls);
    return made;
  });

test("stored figures are read back one after another, and without their spend where it is hidden", () => {
  const property = fc.property(fc.array(fc.tuple(figures, fc.boolean())), (rows) => {
    const reader = new FiguresReader(rows.map(([row]) => row.toStored()).join(""));
    for (const [row, withSpend] of rows) {
      const read = new Figures();
      read.addNext(reader, withSpend);
      const [sums, ...rest] = JSON.parse(row.toStored());
      const shown = withSpend ? sums : [...sums.slice(0, 4), 0, 0, 0, 0, 0, 0, sums[0], 0];
      expect(JSON.parse(read.toStored())).toEqual([shown, ...rest]);
    }
  });
  fc.assert(property, { seed: 1 });
});
