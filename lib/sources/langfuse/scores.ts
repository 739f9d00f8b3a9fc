// Langfuse's SDKs send their spans as OpenTelemetry, and their scores apart.
import { Refusal } from "../../errors/refusal";
import { asObject, asString, isObject, type Json } from "../../json/value";
import { checkStepCount, rejectionOf, type Rejection } from "../batch";
import { jsonOf, malformed, optionalId } from "../fields";
import { scoreNameOf, verdictOf, type ScoreFact } from "../score";

export const LANGFUSE_SERVED =
  "It takes scores, and the OpenTelemetry spans of Langfuse's SDKs, from Python 3 and JavaScript 4 on.";

export function scoreOfLangfuse(body: Json | undefined): ScoreFact {
  if (!isObject(body)) throw malformed("A score must be a JSON object.");
  const runId = optionalId(body.traceId, "traceId");
  if (runId === undefined)
    throw malformed("A score needs a traceId. Runglass keeps none on a session or a dataset run.");
  const isYesOrNo = body.dataType === "BOOLEAN" && (body.value === 0 || body.value === 1);
  return {
    phase: "score",
    runId,
    step: optionalId(body.observationId, "observationId"),
    id: asString(body.id) ?? undefined,
    name: scoreNameOf(body.name, "name"),
    ...verdictOf([isYesOrNo ? body.value === 1 : body.value], [body.comment]),
  };
}

export interface IngestionEvent {
  id: string;
  read: ScoreFact | Rejection;
}

/** The events of `POST /api/public/ingestion`, each of which is answered by its id. */
export function readIngestion(text: string): IngestionEvent[] {
  const { batch } = asObject(jsonOf(text, "The body"));
  if (!Array.isArray(batch)) throw malformed('The body must be an object with the list "batch".');
  checkStepCount(batch.length);
  return batch.map((event) => {
    const { id, type, body } = asObject(event);
    try {
      if (type === "score-create") return { id: asString(id) ?? "", read: scoreOfLangfuse(body) };
      throw new Refusal(400, "ingestion_not_served", `Runglass does not serve this kind of event. ${LANGFUSE_SERVED}`);
    } catch (error) {
      return { id: asString(id) ?? "", read: rejectionOf(error) };
    }
  });
}
