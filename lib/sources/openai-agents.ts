// What OpenAI's Agents SDK says of a failure, whichever protocol carries it.
import { asObject, asString, type Json } from "../json/value";

/** Its only words for a step that an error passed through. */
export const PASSED_THROUGH = "Error in agent run";
/** In JavaScript, an error that ends the run overwrites these words. They stay if one of `errorHandlers` gave a result. */
export const HANDLED_IN_JS = /^(?:Max turns exceeded|Invalid output type)\b/;

const TURNED_DOWN = /^Tool execution (?:was not approved|for \S+ was manually rejected by user)\.$/;

/** A tool that was not approved is reported as one that failed. */
export function errorOfTool(error: string): string {
  return TURNED_DOWN.test(error) ? `CancelledError: ${error}` : error;
}

/** A failure is given as what the SDK was doing and its details, which may hold the error itself. */
export function errorOfDetails(doing: string, details: Json | undefined): string | undefined {
  const values = Object.values(asObject(details)).filter((value) => typeof value !== "object");
  return asString(asObject(details).error) ?? (values.length === 0 ? undefined : `${doing}: ${values.join(", ")}`);
}
