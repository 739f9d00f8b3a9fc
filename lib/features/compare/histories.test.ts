import fc from "fast-check";
import { expect, test } from "vitest";
import { payloadOf } from "../../evidence/payload";
import { sidesOf } from "../../outline/compare/sides";
import { Histories } from "./histories";

const bytesOf = (payload: unknown, indent = 0) => Buffer.from(JSON.stringify(payload, null, indent));
const sidesIn = (bytes: Buffer) => JSON.stringify(sidesOf(payloadOf(bytes), "end", {}));

const words = fc.constantFrom("yes", "no", 'a "} b', '"messages":[{', "東京\\");
const turn = fc.oneof(
  fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: words, id: fc.uuid() }),
  fc.record({ role: fc.constant("tool"), content: words, tool_call_id: fc.uuid() }),
);
const LAYOUTS = {
  calls: [
    (turns) => ({ request: turns }),
    (turns) => ({ request: [turns] }),
    (turns) => ({ request: { model: "small-1", messages: turns } }),
    (turns) =>
      turns[0].role === "system" ? { instructions: turns[0].content, request: turns.slice(1) } : { request: turns },
  ],
  states: [(turns) => ({ input: { messages: turns, count: 1 }, output: { messages: turns.slice(-1) } })],
};

test.each(["calls", "states"] as const)("%s differ after folding exactly when they did before", (of) => {
  const payload = fc
    .tuple(fc.array(turn, { minLength: 1, maxLength: 3 }), fc.constantFrom(...LAYOUTS[of]), fc.constantFrom(0, 1))
    .map(([turns, layout, indent]) => bytesOf(layout(turns), indent));
  const [left, right] = [new Histories(of), new Histories(of)];
  const payloads = fc.sample(payload, { seed: 16, numRuns: 600 });
  const read = payloads.map((bytes, at) => [sidesIn(bytes), sidesIn((at % 2 ? left : right).fold(bytes))]);
  const kinds = (of: (pair: string[]) => string) => new Set(read.map(of)).size;
  const before = kinds(([whole]) => whole);
  expect(before).toBeLessThan(450);
  expect([kinds(([, folded]) => folded), kinds((pair) => pair.join())]).toEqual([before, before]);
});

test("a history is read once, under a prompt that changes and with old results cleared", () => {
  const histories = new Histories("calls");
  const turns: object[] = [];
  let [sent, folded] = [0, 0];
  for (let call = 0; call < 100; call++) {
    turns.push({ role: "tool", content: `Result ${call} `.repeat(100) });
    if (call >= 50) turns[call - 50] = { role: "tool", content: "Cleared" };
    const bytes = bytesOf({ request: [{ role: "system", content: `It is call ${call}.` }, ...turns] });
    sent += bytes.length;
    folded += histories.fold(bytes).length;
  }
  expect(sent).toBeGreaterThan(3_000_000);
  expect(histories.bytes + folded).toBeLessThan(130_000);
});

test.each(['Saw "messages":[{ broken', '{"request":[{"role":"user"'])("text that is not JSON stays: %s", (text) => {
  expect(new Histories("calls").fold(Buffer.from(text)).toString()).toBe(text);
});

test.each([["Add her"], [[{ role: "user", content: "Add her" }]]])(
  "a tool call's list is no history, after %j",
  (request) => {
    const [ann, bob] = ["ann", "bob"].map((name) => {
      const call = { type: "tool_use", name: "add", input: { input: [{ role: "admin", name }] } };
      return sidesIn(
        new Histories("calls").fold(bytesOf({ request, response: [{ role: "assistant", content: [call] }] })),
      );
    });
    expect(ann).not.toBe(bob);
  },
);
