import { expect, test } from "vitest";
import { payloadOf } from "./payload";

function utf32le(text) {
  return Buffer.from(Uint32Array.from([...text], (character) => character.codePointAt(0)).buffer);
}

const encodings = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-16LE": (text) => Buffer.from(text, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(text, "utf16le").swap16(),
  "UTF-32LE": utf32le,
  "UTF-32BE": (text) => utf32le(text).swap32(),
};

test.each(Object.entries(encodings))("JSON in %s is read with or without a byte order mark", (_name, encode) => {
  expect(payloadOf(encode('{"a":"東\u{1f600}"}'))).toEqual({ a: "東\u{1f600}" });
  expect(payloadOf(encode("\ufeff[1]"))).toEqual([1]);
  expect(payloadOf(encode("7"))).toBe(7);
});

test("an encoded surrogate is let through in JSON, and other bad bytes make it text", () => {
  expect(payloadOf(Buffer.from('"a\xed\xa0\x80"', "latin1"))).toBe("a\ud800");
  expect(payloadOf(Buffer.from('"a\xff"', "latin1"))).toBe('"a\ufffd"');
});

test("what is not JSON is text, with its byte order mark", () => {
  const deep = "[".repeat(201) + "]".repeat(201);
  for (const text of ["", "\ufeffhello", deep]) expect(payloadOf(Buffer.from(text))).toBe(text);
  expect(payloadOf(null)).toBeNull();
});

test("reading leaves the bytes as they were", () => {
  const bytes = encodings["UTF-16BE"]("[1]");
  payloadOf(bytes);
  expect(bytes).toEqual(encodings["UTF-16BE"]("[1]"));
});
