import { asArray, asObject, asString, type Json } from "../json/value";

/** The text that a model call's payload gives as its answer, or null if it gives none. */
export function answerOf(payload: Json | undefined): string | null {
  const { partial_response: partial, response } = asObject(payload);
  const whole = asString(partial) ?? asString(response);
  if (whole !== null || response === undefined) return whole;

  const texts = asArray(response)
    .flatMap((message) => asArray(asObject(message).parts))
    .map(asObject)
    .filter((part) => part.part_kind === "text" && typeof part.content === "string")
    .map((part) => part.content);
  return texts.length > 0 ? texts.join("") : null;
}

/** Whether a replay at `bodies` follows an event of this type with its answer. */
export function carriesAnswer(type: string): boolean {
  return type === "model_called" || type === "step_failed";
}
