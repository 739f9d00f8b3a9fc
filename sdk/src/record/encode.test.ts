import fc from "fast-check";
import { expect, test } from "vitest";
import { encode } from "./encode";

const read = (value, options?) => JSON.parse(encode(value, options).text);

test("plain values are written as JSON.stringify writes them", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => encode(value).text === JSON.stringify(value)),
    { seed: 7 },
  );
});

test("what JSON.stringify throws on or empties is kept readable", () => {
  const shared = { a: 1 };
  const value = {
    twice: [shared, shared],
    map: new Map([["k", new Set([1])]]),
    error: new RangeError("far"),
    bytes: Buffer.from("hi"),
    odd: [NaN, undefined, new Date(0)],
    broken: {
      get member() {
        throw new Error("no");
      },
    },
  };
  expect(read(Object.assign(value, { self: value }))).toEqual({
    twice: [shared, shared],
    map: { k: [1] },
    error: { name: "RangeError", message: "far" },
    bytes: { base64: "aGk=" },
    odd: ["NaN", null, "1970-01-01T00:00:00.000Z"],
    broken: "[unreadable]",
    self: "[circular]",
  });
});

test("a client object's key is removed, and the user's own data is left alone", () => {
  class Client {
    options = { apiKey: "sk-1" };
  }
  expect(read({ client: new Client(), password: "a topic" })).toEqual({
    client: { options: { apiKey: "[credential removed]" } },
    password: "a topic",
  });
});

test("a value that is endless in depth or in breadth is cut, between code points", () => {
  let wide = [];
  for (let level = 0; level < 100; level++) wide = [wide, wide];
  const deep = () => ({ toJSON: deep });
  for (const value of [wide, deep(), "🙂".repeat(1000)]) {
    const { text, isCut } = encode(value, { limit: 1000 });
    expect([isCut, text.length < 4000, text.includes("\\ud83d")]).toEqual([true, true, false]);
    expect(() => JSON.parse(text)).not.toThrow();
  }
});
