import type { Json } from "../../json/value";
import { scoreNameOf, verdictOf, type ScoreFact } from "../score";
import { checkIds } from "./ids";
import type { Linked, SpanEvent } from "./wire";

export const EVALUATION = "gen_ai.evaluation.result";

/** The event is a log record in the context of the span that it judges, or an event of that span. */
export function scoreOfEvaluation(span: Linked, { time, attributes }: SpanEvent): ScoreFact {
  checkIds(span);
  const given = (key: string): Json | undefined => attributes.get(`gen_ai.evaluation.${key}`);
  const name = scoreNameOf(given("name"), "gen_ai.evaluation.name");
  const verdict = verdictOf(
    [given("score.value"), given("score.label")],
    [given("explanation"), attributes.get("error.type")],
  );
  // It has no id, and only its time tells a second, equal judgement from a retry.
  const id = JSON.stringify([span.spanId, time, name, verdict]);
  return { phase: "score", runId: span.traceId, step: span.spanId, id, name, ...verdict };
}
