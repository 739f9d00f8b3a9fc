import fc from "fast-check";
import { expect, test } from "vitest";
import { NODE_KINDS, nodeId, nodeOfId } from "./node-id";

test("an id gives back its names, whatever signs they hold", () => {
  const name = fc.option(fc.string({ unit: fc.constantFrom(..."a:/%3A\n é"), minLength: 1 }));
  const node = fc.record({ kind: fc.constantFrom(...NODE_KINDS), name });
  const outer = fc.tuple(node, fc.option(node, { nil: undefined })).map(([own, within]) => ({ ...own, within }));
  const property = fc.property(node, fc.option(outer, { nil: undefined }), (own, within) => {
    expect(nodeOfId(nodeId(own.kind, own.name, within))).toEqual({ ...own, within });
  });
  fc.assert(property, { seed: 1 });
});
