import { expect, test } from "vitest";
import { plain } from "./slack";

test("a run's words call nobody, and hide no address behind other words", () => {
  const words = plain("@ann @channel <@U1> [sign in](https://example.com) ![](https://example.com/seen)");
  expect(words).not.toMatch(/@\w|\]\(|</);
  expect(words.replaceAll("\u200B", "")).toContain("@ann @channel &lt;@U1&gt; [sign in](https://example.com)");
  expect(plain("ann@example.com")).toBe("ann@example.com");
});
