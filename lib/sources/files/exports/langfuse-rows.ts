// The columns of Langfuse's exports, and how their cells are written.
import { tryParseJson } from "../../../json/parse";
import type { Json } from "../../../json/value";
import type { Fields } from "../item";
import type { Columns } from "./table";

export const LANGFUSE_COLUMNS: Columns = {
  texts: `id traceId parentObservationId observationId projectId type name traceName level statusMessage model
    providedModelName modelParameters input output metadata sessionId userId environment release version htmlPath
    bookmarked public dataType value stringValue comment comments isRootObservation latencyMs promptName toolDefinitions`.split(
    /\s+/,
  ),
  times: ["startTime", "endTime", "completionStartTime", "timestamp", "traceTimestamp"],
  counts: ["inputUsage", "outputUsage", "promptTokens", "completionTokens"],
  amounts: ["calculatedTotalCost", "totalCost"],
  structures: ["usageDetails", "costDetails", "usage", "tags", "traceTags", "toolCalls", "toolCallNames"],
};

/** The columns that are no score's, whatever they hold. */
export const OWN_COLUMNS = new Set([
  ...LANGFUSE_COLUMNS.texts,
  ...LANGFUSE_COLUMNS.structures,
  "observations",
  "scores",
  "corrections",
]);

const BY_SNAKE_CASE = new Map(
  Object.values(LANGFUSE_COLUMNS)
    .flat()
    .map((name: string) => [name.replace(/[A-Z]/g, "_$&").toLowerCase(), name]),
);

/** The export to blob storage has the names of Langfuse's database. */
export function inCamelCase(row: Fields): Fields {
  if (!("project_id" in row)) return row;
  return Object.fromEntries(Object.entries(row).map(([name, cell]) => [BY_SNAKE_CASE.get(name) ?? name, cell]));
}

/** Bodies may be JSON inside a string, even twice over. */
export function decoded(value: Json | undefined): Json | undefined {
  for (let times = 0; times < 3 && typeof value === "string" && /^\s*["[{]/.test(value); times++) {
    const inner = tryParseJson(value);
    if (inner === undefined) break;
    value = inner;
  }
  return value;
}
