import type { JsonObject } from "../../../json/value";
import type { SourceStep } from "../../fact";

/**
 * Corrects the plain reading of a step for the habits of one of LangSmith's integrations. Its metadata is handed down,
 * so the step may also be a traced function of the program's own.
 */
export type Integration = (
  step: Readonly<SourceStep>,
  metadata: Readonly<JsonObject>,
  extra: Readonly<JsonObject>,
) => Partial<SourceStep>;
