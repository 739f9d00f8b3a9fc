import { asString, isObject, type Json, type JsonObject } from "../../json/value";
import { isEmpty, malformed, optionalId } from "../fields";
import { scoreNameOf, verdictOf, type ScoreFact, type ScoreValue } from "../score";

function fieldsOf(feedback: Json): JsonObject {
  if (isObject(feedback)) return feedback;
  throw malformed("Feedback must be a JSON object.");
}

/** All of an update, and the part of new feedback that an update can change. */
export function verdictOfFeedback(feedback: Json): ScoreValue {
  const { score, value, comment, correction = null } = fieldsOf(feedback);
  return verdictOf([score, value], [comment, isEmpty(correction) ? null : { correction }]);
}

/** `run_id` is a step's id, and the root's is also the trace's. */
export function scoreOfFeedback(feedback: Json): ScoreFact {
  const fields = fieldsOf(feedback);
  const runId = optionalId(fields.trace_id, "trace_id");
  const step = optionalId(fields.run_id, "run_id");
  if ((runId ?? step) === undefined)
    throw malformed("Feedback needs a run_id. Runglass keeps none on a whole project.");
  return {
    phase: "score",
    runId,
    step: step === runId ? undefined : step,
    id: asString(fields.id) ?? undefined,
    name: scoreNameOf(fields.key, "key"),
    ...verdictOfFeedback(fields),
  };
}
