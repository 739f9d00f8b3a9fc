import { expect, test } from "vitest";
import { hasThoughts, isTemplate, recordIn, withoutThoughts } from "./own-words";

test.each([
  "I got this:\nError code: 5\nMessage: card declined",
  "From: Ann\nSubject: Parcel\nMessage:\nWhere is it?",
  "The log says\nUser: ann\nSource: web\nInput: 3\nWhat now?",
  "Hi\nMy question: can I return it?",
  "Hi,\nquick question\nAre you open?",
  "Delivery instructions: leave it at the door",
  "Required documents:\na passport?",
  'Why does <input type="text"> fail beside <source src="a.mp4">?',
  "Sorry, I should have given more context. It is blue.",
])("%j is a person's own", (text) => {
  expect(isTemplate(text)).toBe(false);
});

test.each([
  "Where is it?\nAccount context: late payer",
  "Relevant documents:\nMargins\n\nWhere is it?",
  "Where is it?\n\nSource: margins.pdf",
  "Late payer\nQuestion: Where is it?",
  "Late payer\nCustomer message: Where is it?",
  "Late payer\n\nMessage: Where is it?",
  "Late payer\nUser: Where is it?",
  "Late payer\nUser: Where is it?\nAssistant:",
  "Late payer <user_input>Where is it?</user_input>",
  "Use the following pieces of retrieved context. Late payer. Where is it?",
])("%j is a template", (text) => {
  expect(isTemplate(text)).toBe(true);
});

test.each([
  "Wrap it in `<thinking>` tags.",
  "Close it with `</think>` and go on.",
  '```json\n{"a": 1}\n```\nor\n```json\n{"a": 2}\n```',
])("the reply %j is whole", (reply) => {
  expect([withoutThoughts(reply), hasThoughts(reply), recordIn(reply)]).toEqual([reply, false, null]);
});

test.each(["I will say `ls`</think>Hello", "Not `</think>` yet</think>Hello"])("%j ends its reasoning", (reply) => {
  expect(withoutThoughts(reply)).toBe("Hello");
});
