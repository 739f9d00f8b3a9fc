// Made-up spans, in the shapes that these clients sent.
import { expect, test } from "vitest";
import type { JsonObject } from "../../../json/value";
import { conversationOf } from "../../../outline/conversation/read";
import { eventOf } from "../../step-event";
import { Attributes } from "../attributes";
import { factsOfSpans } from "../traces";
import type { Span } from "../wire";

const json = JSON.stringify;
const attributesOf = (values: JsonObject) => new Attributes(Object.entries(values));

function read(library: string, attributes: JsonObject, fields: Partial<Span> = {}, resource: JsonObject = {}) {
  const span: Span = {
    traceId: "ab".repeat(16),
    spanId: "cd".repeat(8),
    parentSpanId: "",
    flags: 0,
    name: "step",
    start: 1_800_000_000_000_000,
    end: 1_800_000_001_000_000,
    attributes: attributesOf(attributes),
    events: [],
    links: [],
    failed: false,
    statusMessage: "",
    ...fields,
  };
  const origin = { library, resource: attributesOf(resource) };
  const [fact, amendment] = factsOfSpans([{ origin, read: () => span }]);
  if (fact?.phase !== "end") throw new Error("The span was not read.");
  const { data, payload } = eventOf(fact);
  const reply = conversationOf(payload).response.flatMap(({ parts }) => parts);
  return { step: fact.step, data, payload, reply, amendment };
}

test("a reply of the Responses API says why it was left unfinished", () => {
  const reply = { model: "gpt-4o-mini", status: "incomplete", incomplete_details: { reason: "max_output_tokens" } };
  const { data } = read("mlflow", { "mlflow.spanType": json("CHAT_MODEL"), "mlflow.spanOutputs": json(reply) });
  expect(data.finish_reason).toBe("max_output_tokens");
});
