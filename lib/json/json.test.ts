import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyJson } from "../../fixtures/arbitrary-json";
import { byCodePoint, canonicalJson } from "./canonical";
import { parseJson, tryParseJson } from "./parse";
import { stringifyJson } from "./stringify";
import { isDeeperThan, isInteger, isNumber, isObject, toDouble } from "./value";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

/** The value as Python would hold it, written without the code under test. */
function meaningOf(value) {
  if (isNumber(value)) return isInteger(value) ? BigInt(value.text ?? value) : toDouble(value);
  if (Array.isArray(value)) return value.map(meaningOf);
  return isObject(value) ? new Map(Object.entries(value).map(([key, member]) => [key, meaningOf(member)])) : value;
}

describe("canonical JSON", () => {
  test("round-trips any value, in ASCII", () => {
    fc.assert(
      fc.property(anyJson, (value) => {
        const text = canonicalJson(value);
        expect(text).toMatch(/^[\x20-\x7e]+$/);
        expect(meaningOf(parseJson(text))).toEqual(meaningOf(value));
        expect(canonicalJson(parseJson(text))).toBe(text);
      }),
      { seed: 2026, numRuns: 1000 },
    );
  });

  test("sorts by code point", () => {
    expect(["\u{1f600}", "\uffee", "9", "10", "\ud83d"].sort(byCodePoint)).toEqual([
      "10",
      "9",
      "\ud83d",
      "\uffee",
      "\u{1f600}",
    ]);
  });
});

describe("reading and writing", () => {
  test.each([
    '{"a":1.0,"b":1794000000123456789,"c":-0.0,"d":1E5}',
    '{"__proto__":{"polluted":1.0},"toJSON":2,"constructor":3}',
    '["1.0","\\\\",1.50,"\\"NaN"]',
    '"\\ud800"',
  ])("%s keeps every digit and key", (text) => {
    expect(stringifyJson(parseJson(text))).toBe(text);
    expect({}.polluted).toBeUndefined();
  });

  test("numbers that standard JSON lacks become strings", () => {
    expect(stringifyJson(parseJson("[NaN,Infinity,-Infinity,1e999]"))).toBe(
      '["NaN","Infinity","-Infinity","Infinity"]',
    );
  });

  test("lays out as JSON.stringify does", () => {
    const value = { list: [1, undefined, {}], empty: [], gone: undefined, at: new Date(0) };
    expect(stringifyJson(value, 2)).toBe(JSON.stringify(value, null, 2));
  });

  test.each(["{1.0:2}", "{NaN:2}", "-NaN", "01.0", "1.0.0", "1.0 2.0", "NaNa", "+1.0", "1.", '"1.0', "\ufeff1", ""])(
    "%j is not JSON",
    (text) => expect(() => parseJson(text)).toThrow(SyntaxError),
  );

  test.each([
    "12",
    " -1.5e+3\n",
    "true",
    "null",
    "-Infinity",
    '"a b"',
    "\n[1, 2]",
    "{}",
    "12 apples",
    "true story",
    "",
  ])("%j gives the same whether it is tried or parsed", async (text) => {
    const parsed = await Promise.resolve(text)
      .then(parseJson)
      .catch(() => undefined);
    expect(tryParseJson(text)).toEqual(parsed);
  });

  test("an integer may have 4,300 digits and no more", () => {
    expect(stringifyJson(parseJson(`-${"9".repeat(4300)}`))).toHaveLength(4301);
    expect(tryParseJson("9".repeat(4301))).toBeUndefined();
  });

  test("nesting stops at 200, and brackets in a string do not count", () => {
    expect(isDeeperThan(parseJson(nested(200)), 199)).toBe(true);
    expect(isDeeperThan(parseJson(nested(200)), 200)).toBe(false);
    expect(() => parseJson(nested(201))).toThrow(RangeError);
    expect(parseJson(`"${nested(300)}"`)).toBe(nested(300));
  });

  test("JSON.stringify refuses an exact number, so that none is lost unnoticed", () => {
    expect(() => JSON.stringify(parseJson("[1.0]"))).toThrow("stringifyJson");
  });
});
