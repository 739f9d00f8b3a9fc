import { expect, test } from "vitest";
import { isStep, type Fields } from "../item";
import { otlpFile } from "./otlp";

function stepOf(tags: Record<string, string>, more: Fields = {}, serviceName = "shop") {
  const span = { spanID: "1f", startTime: 1780400000000000, duration: 2000, process: { serviceName }, ...more };
  const listed = Object.entries(tags).map(([key, value]) => ({ key, type: "string", value }));
  return [...otlpFile.open().read({ traceID: "abc", spans: [{ ...span, tags: listed }] })].find(isStep)?.step;
}

test("a list is read from its JSON text", () => {
  expect(stepOf({ "ai.telemetry.metadata.tags": '["beta"]' })?.context?.tags).toEqual(["beta"]);
  const agent = {
    "otel.scope.name": "gen_ai",
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.request.model": "small-1",
    "gen_ai.response.finish_reasons": '["other"]',
  };
  expect(stepOf(agent, { operationName: "invoke_agent" })?.hidesFailure).toBe(true);
});

test("a reference that is not to the parent is a link", () => {
  const references = [{ refType: "FOLLOWS_FROM", traceID: "def", spanID: "2e" }];
  expect(stepOf({}, { references })).toMatchObject({
    isRoot: true,
    rest: { links: [{ trace_id: "def".padStart(32, "0"), span_id: "2e".padStart(16, "0") }] },
  });
});

test("Jaeger's name for a service without one names no agent", () => {
  expect(stepOf({})?.service).toBe("shop");
  for (const name of ["OTLPResourceNoServiceName", "missing-service-name"])
    expect(stepOf({}, {}, name)?.service).toBeUndefined();
});
