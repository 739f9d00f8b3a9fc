import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { KEY_PLACEHOLDER, STACKS } from "./stacks";

const outside = STACKS.filter(({ protocol }) => protocol !== "Runglass");

test.each(outside)("the docs for $label show the Connect page's snippets", ({ id, snippets }) => {
  const page = readFileSync(`docs/connect/${id}.md`, "utf8");
  for (const { code } of snippets("https://runglass.example.com", KEY_PLACEHOLDER)) expect(page).toContain(code);
});

test.each(outside)("the page and the manual agree on how $label was checked", ({ id, checked }) => {
  const rows = readFileSync("docs/connect.md", "utf8").split("\n");
  const row = rows.find((line) => line.includes(`(connect/${id}.md)`));
  expect(row?.split("|").at(-2)?.trim()).toBe(checked);
});

test("the page opens on the Python tracer, and recommends it", () => {
  expect(STACKS[0]).toMatchObject({ id: "tracer-python", advice: expect.stringContaining("recommended") });
});
