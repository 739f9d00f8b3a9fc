import { expect, test } from "vitest";
import { picturesIn } from "./pictures-in";

const file = (head: string): string => btoa(head.padEnd(60, "\0"));
const PNG = file("\x89PNG\r\n\x1a\n");

test.each([
  ["PNG", PNG],
  ["JPEG", file("\xff\xd8\xff\xe0")],
  ["GIF", file("GIF89a")],
  ["WebP", file("RIFF\x24\x10\0\0WEBPVP8 ")],
  ["AVIF", file("\0\0\0\x1cftypavif")],
])("a %s is found under any key", (_, image) => {
  expect(picturesIn({ page: [{ screenshot: image }] })).toEqual([image]);
});

test("an image is found once, with or without its data URL", () => {
  expect(picturesIn([`data:image/png;base64,${PNG}`, { data: PNG }])).toEqual([PNG]);
});

test("what only calls itself an image is none", () => {
  const svg = `data:image/svg+xml;base64,${file("<svg>")}`;
  expect(picturesIn([{ type: "image", url: "cat.png" }, svg, file("RIFF\x24\x10\0\0WAVEfmt "), "/9j/x"])).toEqual([]);
});
