import { stringifyJson } from "../../json/stringify";
import { asArray, asObject, asString, type Json, type JsonObject } from "../../json/value";
import { batchOf, type Batch } from "../batch";
import { contextOf, parentRunOf, tagsOf, whoIn } from "../context";
import type { Context, Fact, Micros, SourceStep, SourceStepKind } from "../fact";
import { filled, idOf, isDeclared, jsonOf, optionalId, wordOf } from "../fields";
import { agentOfRoot, bodiesOf, isPlumbingName, isTaskRun, kindOfRunType, roundOf } from "../langchain/run";
import { eventOf } from "../step-event";
import { keptCountsIn } from "../reply";
import { timeOf } from "../time";
import { dollarsOf, usageOf, withHourWrites } from "../usage";
import { scoreOfFeedback } from "./feedback";
import { withThrowsExplained } from "./integrations/openai-agents-throws";
import { withIntegration } from "./integrations/read";
import type { RunRecord, LangSmithUpload } from "./upload";

type Fields = Readonly<JsonObject>;

/** `dotted_order` lists each ancestor, from the root down, as its start time, a Z and its id. */
export function traceIdOf(fields: Fields): Json | undefined {
  return fields.trace_id ?? /^\d{8}T\d+Z([^.]+)/.exec(asString(fields.dotted_order) ?? "")?.[1];
}

function stepKindOf(fields: Fields, isRoot: boolean): SourceStepKind {
  const kind = kindOfRunType(fields.run_type);
  const isNoise = asArray(fields.tags).includes("langsmith:hidden") || isPlumbingName(wordOf(fields.name));
  return kind === "chain" && !isRoot && isNoise ? "plumbing" : kind;
}

function isToken(event: Json): boolean {
  return asObject(event).name === "new_token";
}

function firstTokenMsOf(events: readonly Json[], startedAt: Micros | undefined): number | undefined {
  const first = timeOf(asObject(events.find(isToken)).time, "An event's time");
  return first === undefined || startedAt === undefined || first < startedAt ? undefined : (first - startedAt) / 1000;
}

/** A stream that broke has no outputs, but its tokens may be among the events. */
function streamedTextOf(events: readonly Json[]): string | undefined {
  const tokens = events.filter(isToken).map((event) => asString(asObject(asObject(event).kwargs).token) ?? "");
  return tokens.join("") || undefined;
}

/** The fields that no other place takes. Steps below the root repeat its project and runtime. */
function restOf(fields: Fields, isRoot: boolean): JsonObject {
  const { metadata, runtime, ...extra } = asObject(fields.extra);
  const events = asArray(fields.events).filter(
    (event) => !["start", "end", "error", "new_token"].includes(asString(asObject(event).name) ?? ""),
  );
  const { tags, serialized, session_name, reference_example_id } = fields;
  const ofRoot = isRoot ? { runtime, session_name } : {};
  return filled({ metadata, extra, events, tags, serialized, reference_example_id, ...ofRoot });
}

/**
 * A traced function may leave it to the graph that it calls to name the end user and the thread, and the root may never
 * arrive. A thread that begins inside a node is a helper's own, unless nothing else is known of the trace.
 */
function innerContextOf(fields: Fields, metadata: Fields, isNodeOfRoot: boolean): Context {
  const { thread_id, user } = whoIn(metadata);
  const isOfRun = isNodeOfRoot || metadata.langgraph_node === undefined || traceIdOf(fields) === undefined;
  return isOfRun ? { thread_id, user } : { user };
}

function stepOf(fields: Fields, id: string, runId: string): SourceStep {
  const parentId = optionalId(fields.parent_run_id, "parent_run_id");
  const isRoot = id === runId;
  const kind = stepKindOf(fields, isRoot);
  const name = wordOf(fields.name);
  const metadata = asObject(asObject(fields.extra).metadata);
  const settings = asObject(asObject(fields.extra).invocation_params);
  const events = asArray(fields.events);
  const askedModel = wordOf(metadata.ls_model_name ?? settings.model ?? settings.model_name);
  const bodies = bodiesOf(kind, fields.inputs, fields.outputs, askedModel);
  const usage =
    bodies.usage ??
    withHourWrites(usageOf(metadata.usage_metadata, askedModel), keptCountsIn(asObject(fields.outputs)));
  // Metadata is handed down, so a step that is no call may hold a model's name for no reason.
  const isSpender = kind === "model" || kind === "embedding" || usage !== undefined;
  const startedAt = timeOf(fields.start_time, "start_time");
  const endedAt = timeOf(fields.end_time, "end_time");
  const round = roundOf(name, metadata);
  const { error } = fields;
  const toolName = kind === "tool" ? asObject(fields.serialized).name : undefined;

  return {
    ...bodies,
    id,
    parentId,
    isRoot,
    kind,
    name,
    declared: isDeclared(name, [metadata.langgraph_node, metadata.lc_agent_name, toolName, bodies.tool]),
    round,
    isTask: isTaskRun(name, metadata),
    startedAt,
    // JavaScript numbers its steps in the start's microseconds and ends them in whole milliseconds, so a quick one
    // would end before it began.
    endedAt: endedAt && Math.max(endedAt, startedAt ?? 0),
    error: error === undefined || error === "" ? undefined : (asString(error) ?? stringifyJson(error)),
    output:
      bodies.output ?? (kind === "model" && fields.outputs === undefined ? streamedTextOf(events) : bodies.output),
    agent: isRoot ? agentOfRoot(fields.name, fields.session_name) : undefined,
    model: isSpender ? (bodies.model ?? askedModel) : undefined,
    provider: isSpender ? (wordOf(metadata.ls_provider) ?? bodies.provider) : undefined,
    tool: name ?? bodies.tool,
    usage,
    // LangChain.js leaves the tier out of a Chat Completions reply that was not streamed.
    serviceTier: bodies.serviceTier ?? (usage && wordOf(settings.service_tier)),
    cost: bodies.cost ?? dollarsOf(asObject(metadata.usage_metadata).total_cost),
    firstTokenMs: firstTokenMsOf(events, startedAt),
    context: isRoot
      ? { ...contextOf(metadata), tags: tagsOf(fields.tags) }
      : innerContextOf(fields, metadata, round !== undefined && parentId === runId),
    parentRun: isRoot ? parentRunOf(metadata.parent_run) : undefined,
    rest: { ...restOf(fields, isRoot), ...bodies.rest },
  };
}

function factOf({ posted, fields, attachments }: RunRecord): Fact {
  const id = idOf(fields.id, "A run's id");
  const runId = idOf(traceIdOf(fields) ?? fields.parent_run_id ?? id, "trace_id");
  const step = withIntegration(stepOf(fields, id, runId), fields.extra);
  if (attachments !== undefined) step.rest = { ...step.rest, ...attachments };
  if (step.endedAt !== undefined || step.error !== undefined) return { phase: "end", runId, step };
  if (posted) return { phase: "start", runId, step };
  return { phase: "amendment", runId, stepId: id, payload: eventOf({ phase: "end", runId, step }).payload ?? {} };
}

export function* factsOfUpload({ records, feedback = [], rejections }: LangSmithUpload): Batch {
  yield* rejections;
  yield* withThrowsExplained(batchOf(records, factOf));
  yield* batchOf(feedback, (bytes) => scoreOfFeedback(jsonOf(bytes.toString(), "Feedback")));
}
