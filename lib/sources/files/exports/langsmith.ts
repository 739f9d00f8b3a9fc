// LangSmith's exports hold what its clients send, with the counts and feedback that its server adds.
import { Refusal } from "../../../errors/refusal";
import { WORDLESS_ERRORS } from "../../../evidence/error";
import { asArray, asObject, asString, type Json, type JsonObject } from "../../../json/value";
import { unwrapJson } from "../../../outline/conversation/parts";
import { tokensOf, type Tokens } from "../../../outline/tokens";
import { countOf, filled, malformed } from "../../fields";
import { factsOfUpload } from "../../langsmith/facts";
import { isModelCall } from "../../step-event";
import { dollarsOf, fullestOf } from "../../usage";
import { isStep, numberIn, withoutNulls, type Fields, type Item, type ScoreItem } from "../item";
import { exportedTime } from "../times";
import type { ExportFormat } from "./export-format";
import type { Columns } from "./table";

// A bulk export holds these as JSON text.
const STRUCTURED = `inputs outputs extra metadata tags events feedback_stats parent_run_ids prompt_token_details
  completion_token_details`.split(/\s+/);

const COLUMNS: Columns = {
  texts: "id run_id trace_id parent_run_id dotted_order name run_type status error session_name".split(" "),
  times: ["start_time", "end_time"],
  counts: ["prompt_tokens", "completion_tokens"],
  amounts: ["total_cost"],
  structures: [...STRUCTURED, "custom_metadata", "token_usage", "costs"],
};

const isRun = (record: Fields): boolean =>
  typeof record.run_type === "string" && ("trace_id" in record || "dotted_order" in record || "child_runs" in record);

const detailsIn = (details: Json | undefined): Fields => asObject(asObject(details).raw ?? details);

function usageIn(counts: Fields): Tokens | undefined {
  const [inputs, outputs] = [detailsIn(counts.prompt_token_details), detailsIn(counts.completion_token_details)];
  const reported = filled({
    input: countOf(counts.prompt_tokens),
    output: countOf(counts.completion_tokens),
    cacheRead: countOf(inputs.cache_read),
    cacheWrite: countOf(inputs.cache_creation),
    reasoning: countOf(outputs.reasoning),
  }) as Tokens;
  // The server writes zeros where it was told nothing.
  return reported.input || reported.output ? tokensOf(reported, { cacheIsApart: false }) : undefined;
}

/** An export has each key's mean, and for categories how often each was given. */
function scoresOf(stats: Fields, runId: string, stepId: string): ScoreItem[] {
  return Object.entries(stats).flatMap(([name, stat]) => {
    const mean = numberIn(asObject(stat).avg);
    const values = mean === null ? Object.keys(asObject(asObject(stat).values)) : [mean];
    const about = { phase: "score", runId, name, step: stepId === runId ? undefined : stepId } as const;
    return values.map((value, index) => ({ ...about, id: `${stepId} ${index} ${name}`, value }));
  });
}

/** A run as its client sent it. The command line and version 2 of the API each spell it in their own way. */
function asSent(given: Fields): JsonObject {
  const fields: JsonObject = { ...given };
  for (const key of STRUCTURED) if (key in fields) fields[key] = unwrapJson(fields[key] ?? null);
  const metadata = unwrapJson(fields.metadata ?? fields.custom_metadata ?? {});
  // An export may have the status without the error.
  const hasFailed = asString(fields.status)?.toLowerCase() === "error";
  return withoutNulls({
    ...fields,
    id: fields.id ?? fields.run_id ?? null,
    parent_run_id: fields.parent_run_id ?? asArray(fields.parent_run_ids).at(-1) ?? null,
    run_type: asString(fields.run_type)?.toLowerCase() ?? null,
    extra: { metadata, ...asObject(fields.extra) },
    error: fields.error || (hasFailed ? fields.error_preview || WORDLESS_ERRORS.step : null),
  });
}

function* read(record: Fields, parent?: Fields): Generator<Item> {
  if (typeof record.run_type !== "string") throw malformed("It is not a run, since it has no run_type.");
  const { child_runs: children, ...given } = withoutNulls(record);
  const place = filled({ trace_id: parent?.trace_id ?? parent?.id, parent_run_id: parent?.id });
  const fields = asSent({ ...place, ...given });
  for (const key of ["start_time", "end_time"]) exportedTime(fields[key], key);

  for (const fact of factsOfUpload({ records: [{ posted: true, fields }], rejections: [] })) {
    if (fact.phase === "rejected") throw new Refusal(400, fact.code, fact.message);
    if (!isStep(fact)) continue;
    const { step, runId } = fact;
    // A filtered export may lack the runs above this one.
    step.isRoot ||= step.parentId === undefined || "unknown";
    // Every other run holds the sum of those below it.
    if (isModelCall(step)) {
      const counted = usageIn({ ...fields, ...asObject(fields.token_usage) });
      step.usage = fullestOf(step.usage, counted);
      step.cost ??= dollarsOf(fields.total_cost ?? asObject(fields.costs).total_cost);
    }
    yield fact;
    yield* scoresOf(asObject(fields.feedback_stats), runId, step.id);
  }
  for (const child of asArray(children)) yield* read(asObject(child), fields);
}

export const langsmithFile: ExportFormat = {
  source: "langsmith-file",
  rankOf: (record) => (isRun(record) ? 0 : undefined),
  columns: COLUMNS,
  open: () => ({ read: (record) => read(record) }),
};
