import fc from "fast-check";
import { expect, test } from "vitest";
import { anyJson, anyNumber, anyText, objectOf } from "../../fixtures/arbitrary-json";
import { isObject } from "../json/value";
import { shownAt } from "./shown-at";

const EVENT = {
  run_id: "r1",
  seq: 0,
  time: "2026-11-12T10:29:55.123456Z",
  type: "span_recorded",
  component: "telemetry",
  actor: "svc",
  refs: ["run://a/b/c/r1"],
  data: {},
  payload: "0".repeat(64),
  confidence: "observed",
  prev: null,
};

function expectSubset(lower, higher) {
  if (!isObject(lower)) return expect(higher).toEqual(lower);
  for (const key of Object.keys(lower)) {
    expect(Object.keys(higher)).toContain(key);
    expectSubset(lower[key], higher[key]);
  }
}

test("what a lower level shows is a subset of what a higher one shows", () => {
  const name = fc.oneof(fc.constantFrom("small-1", "a/b/c", "chat small-1", "7", "ab12", "/etc/x"), anyText);
  const value = fc.oneof(name, anyNumber, anyJson);
  const some = (...keys) => objectOf(fc.oneof({ arbitrary: fc.constantFrom(...keys), weight: 4 }, anyText), value);
  const data = fc.tuple(
    some("model", "tool", "name", "input_tokens", "start_time", "experiment", "error"),
    some("gen_ai.request.model", "server.port", "gen_ai.usage.input_tokens", "mlflow.llm.cost", "gen_ai.prompt"),
    some("kind", "name", "thread", "waiting", "reasoning_tokens", "title", "user"),
  );
  let shownAtNames = 0;
  fc.assert(
    fc.property(
      fc.constantFrom("span_recorded", "model_called"),
      name,
      data,
      anyJson,
      (type, actor, parts, payload) => {
        const event = { ...EVENT, type, actor, data: { ...parts[0], attributes: parts[1], runglass: parts[2] } };
        const [names, usage, bodies] = ["names", "usage", "bodies"].map((level) => shownAt(event, level, payload));
        expectSubset(names, usage);
        expectSubset(usage, bodies);
        expect(Object.keys(usage)).not.toContain("payload");
        shownAtNames += Object.keys(names.data).length;
      },
    ),
    { seed: 2026, numRuns: 500 },
  );
  expect(shownAtNames).toBeGreaterThan(300);
});

test("provevi knows no runglass key", () => {
  expect(shownAt({ ...EVENT, data: { runglass: { kind: "agent", name: "plan" } } }, "usage").data).toEqual({});
});

test("a word that is no level is refused", () => {
  expect(() => shownAt(EVENT, "all")).toThrow('"all" is not a level');
});
