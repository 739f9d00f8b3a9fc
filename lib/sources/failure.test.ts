import { expect, test } from "vitest";
import { messageOfError } from "./failure";

test("a stream that LangChain.js aborts is cancelled, though its error is named Error", () => {
  const sent = (message) => messageOfError(`${message}\n\nError: ${message}\n    at stream (chat.js:1:1)`);
  expect(sent("AbortError")).toBe("CancelledError: Error: AbortError");
  expect(sent("AbortError is not defined")).toBe("Error: AbortError is not defined");
});

test("a message with blank lines, as LangChain.js gives for an error with a page of help, is said once with its class", () => {
  const message = "Recursion limit of 4 reached.\n\nTroubleshooting URL: https://example.com/limit\n";
  const sent = `${message}\n\nGraphRecursionError: ${message}\n    at run (graph.js:1:1)`;
  expect(messageOfError(sent)).toBe(`GraphRecursionError: ${message.trim()}`);
});

test("a provider's abort is a cancellation also without its class", () => {
  expect(messageOfError("Request was aborted.")).toBe("CancelledError: Request was aborted.");
});
