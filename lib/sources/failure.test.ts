import { expect, test } from "vitest";
import { messageOfError } from "./failure";

test("a stream that LangChain.js aborts is cancelled, though its error is named Error", () => {
  const sent = (message) => messageOfError(`${message}\n\nError: ${message}\n    at stream (chat.js:1:1)`);
  expect(sent("AbortError")).toBe("CancelledError: Error: AbortError");
  expect(sent("AbortError is not defined")).toBe("Error: AbortError is not defined");
});
