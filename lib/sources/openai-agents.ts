// What OpenAI's Agents SDK says of a failure, whichever protocol carries it.
import { asObject, asString, type Json } from "../json/value";

/** Its only words for a step that an error passed through. */
export const PASSED_THROUGH = "Error in agent run";
export const STREAM_STOPPED = "CancelledError: The stream ended before its reply did.";

/** A failure is given as what the SDK was doing and its details, which may hold the error itself. */
export function errorOfDetails(doing: string, details: Json | undefined): string | undefined {
  const values = Object.values(asObject(details)).filter((value) => typeof value !== "object");
  return asString(asObject(details).error) ?? (values.length === 0 ? undefined : `${doing}: ${values.join(", ")}`);
}
