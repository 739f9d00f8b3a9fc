import { expect, test } from "vitest";
import { nameLines } from "./name-lines";

test.each([
  ["lookup"],
  ["customer_support_", "escalation_agent"],
  ["search_customer_order_", "history_by_email"],
  ["Look up the refund policy for the ", "customer region"],
  ["fetchCustomer", "OrderHistory"],
  ["abcdefghij", "klmnopqrst"],
  ["🙂🙂🙂🙂🙂", "🙂🙂🙂🙂"],
])("a name breaks between words, and its last line is its end: %s", (...lines) => {
  expect(nameLines(lines.join(""))).toEqual(lines);
});
