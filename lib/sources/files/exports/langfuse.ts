// Langfuse's downloads, batch exports and exports to blob storage. A trace is a run's root step, with its observations below.
import { asArray, asObject, asString, isObject, type Json } from "../../../json/value";
import { contextOf, tagsOf, whoIn } from "../../context";
import type { Context, Micros, SourceStep } from "../../fact";
import { countOf, defined, filled, isEmpty, labelTextOf, malformed, wordOf } from "../../fields";
import { Attributes } from "../../otlp/attributes";
import { readLangfuse } from "../../otlp/conventions/langfuse";
import type { Span } from "../../otlp/wire";
import { isModelCall } from "../../step-event";
import { isoOf } from "../../time";
import { digestOf, usableId } from "../ids";
import { withoutNulls, type Fields, type Item, type StepItem } from "../item";
import { exportedTime, timeIfAny } from "../times";
import type { ExportFormat, ExportReader } from "./export-format";
import { endingIn, ownMetadataOf } from "./langfuse-metadata";
import { decoded, inCamelCase, LANGFUSE_COLUMNS } from "./langfuse-rows";
import { columnScoresOf, EventScores, isWholeScore, exportedScoreOf } from "./langfuse-scores";
import { TopObservation } from "./langfuse-top";

/** What a trace's observations have said of it. It is small, since one is kept for each trace of an export. */
interface Seen {
  start?: Micros;
  end?: Micros;
  /** When the trace itself began, where a row says. */
  beganAt?: Micros;
  top?: TopObservation;
  name?: string;
  context?: Context;
  /** One had not ended when it was exported. */
  isUnfinished?: boolean;
}

const isObservation = (row: Fields): boolean => "traceId" in row && "type" in row && "startTime" in row;
const isScore = (row: Fields): boolean => "traceId" in row && "dataType" in row && "name" in row;
const isTrace = (row: Fields): boolean =>
  "id" in row && "timestamp" in row && ["htmlPath", "bookmarked", "public", "projectId"].some((key) => key in row);
/** It lists the files of one export to blob storage. */
const isManifest = (row: Fields): boolean => ["exportSource", "window", "tables", "files"].every((key) => key in row);
const isDownload = ({ observations, trace }: Fields): boolean =>
  Array.isArray(observations) && (isObject(trace) || isObservation(asObject(observations[0])));

const isTop = (row: Fields): boolean => !row.parentObservationId || /^true$/i.test(`${row.isRootObservation}`);

function contextIn(row: Fields, metadata: Fields): Context {
  const said = defined({
    thread_id: labelTextOf(row.sessionId),
    user: labelTextOf(row.userId),
    tags: tagsOf(decoded(row.traceTags ?? row.tags)),
    environment: row.environment === "default" ? undefined : wordOf(row.environment),
    release: wordOf(row.release ?? row.version),
  });
  return defined(contextOf(ownMetadataOf(metadata)), said);
}

const whoOf = ({ thread_id, user }: Context): Context => ({ thread_id, user });

/** Any observation may be the only one to name the thread, the end user or a tag. The rest is the top one's. */
function widened(known: Context | undefined, row: Fields): Context {
  const metadata = asObject(decoded(row.metadata));
  const own = isTop(row) ? contextIn(row, metadata) : defined(whoIn(metadata), contextIn(row, {}));
  if (known === undefined) return own;
  const [first, second]: [Context, Context] = isTop(row) ? [own, known] : [known, own];
  const tags = tagsOf([...new Set([...(first.tags ?? []), ...(second.tags ?? [])])]);
  return defined(whoOf(second), first, { tags });
}

/** The table of events has an empty text for a body that was never given. */
const bodiesIn = ({ input, output }: Fields): Fields =>
  filled({ input: input === "" ? null : decoded(input), output: output === "" ? null : decoded(output) });

function usageIn(row: Fields): Json | undefined {
  const details = decoded(row.usageDetails);
  if (!isEmpty(details)) return details;
  const { input, output } = asObject(decoded(row.usage));
  const counts = [input ?? row.inputUsage ?? row.promptTokens, output ?? row.outputUsage ?? row.completionTokens];
  const [inputs, outputs] = counts.map(countOf);
  return inputs || outputs ? { input: inputs ?? 0, output: outputs ?? 0 } : undefined;
}

/** An observation has the fields of the span that it may have been made from, so that span's reader serves. */
function stepOf(row: Fields, runId: string): SourceStep {
  const [startedAt, endedAt] = [exportedTime(row.startTime, "startTime"), exportedTime(row.endTime, "endTime")];
  const type = asString(row.type) ?? "span";
  const isCall = /^(?:generation|embedding)$/i.test(type);
  const [costs, firstTokenAt] = [decoded(row.costDetails), timeIfAny(row.completionStartTime)];
  const spend = {
    model: row.model ?? row.providedModelName,
    usage_details: usageIn(row),
    cost_details: isEmpty(costs) ? filled({ total: row.calculatedTotalCost ?? row.totalCost }) : costs,
    completion_start_time: firstTokenAt === undefined ? undefined : isoOf(firstTokenAt),
  };
  const said = { type, level: row.level, status_message: row.statusMessage };
  const attributes = Object.entries(filled({ ...said, ...bodiesIn(row), ...(isCall ? spend : {}) }));
  const name = wordOf(row.name);
  const span = {
    attributes: new Attributes(attributes.map(([key, value]) => [`langfuse.observation.${key}`, value])),
    name: name ?? "",
    start: startedAt ?? 0,
    flags: 0,
  };
  const { isParentless: _, ...details } = readLangfuse(span as Span, undefined) ?? { kind: "span" };
  const metadata = decoded(row.metadata);
  const ending = endingIn(asObject(metadata), details.error);
  return {
    ...details,
    ...defined(ending),
    id: usableId(row.id, "An observation's id"),
    parentId: isTop(row) ? rootIdOf(runId) : usableId(row.parentObservationId, "parentObservationId"),
    isRoot: false,
    name,
    declared: details.kind === "tool" || undefined,
    tool: isModelCall(details) ? undefined : details.tool,
    startedAt,
    endedAt: startedAt && Math.max(startedAt, endedAt ?? 0),
    // A run is deleted with any end user or thread that a step names.
    context: whoOf(contextIn(row, {})),
    rest: filled({ metadata, model_parameters: decoded(row.modelParameters) }),
  };
}

const rootIdOf = (runId: string): string => digestOf("trace", runId);

function rootOf(
  runId: string,
  { start, end, beganAt, top, name, context }: Seen,
  more: Partial<SourceStep> = {},
): StepItem {
  const times = { startedAt: start, endedAt: end ?? start };
  const step = { id: rootIdOf(runId), isRoot: true, name, agent: name, declared: false, context, ...times };
  return { phase: "end", runId, step: { ...step, ...top?.outcomeOf(beganAt), kind: "chain", ...more } };
}

class LangfuseReader implements ExportReader {
  private readonly traces = new Map<string, Seen>();
  private readonly eventScores = new Map<string, EventScores>();

  *read(record: Fields): Generator<Item> {
    const row = withoutNulls(inCamelCase(record));
    if (isManifest(row)) return;
    if (isObservation(row)) return yield* this.readObservation(row, "latencyMs" in record);
    if (isScore(row) && row.traceId) return yield exportedScoreOf(row);
    if ("dataType" in row) throw malformed("It is a score of no trace, such as a session's, so no run can take it.");

    const trace = withoutNulls(asObject(row.trace ?? row));
    if (!("timestamp" in trace) && !isDownload(row)) throw malformed("It is not a trace, an observation or a score.");
    const observations = asArray(row.observations).filter(isObject).map(withoutNulls);
    observations.sort((left, right) => (timeIfAny(left.startTime) ?? 0) - (timeIfAny(right.startTime) ?? 0));
    // The trace is whole, so a parent that it lacks is a span of another service, or one that the SDK made up.
    const ids = new Set(observations.map(({ id }) => id));
    for (const observation of observations) {
      if (!ids.has(observation.parentObservationId)) delete observation.parentObservationId;
      yield* this.readObservation(observation);
    }
    if ("id" in trace) yield* this.readTrace(trace);
    for (const score of asArray(row.scores ?? trace.scores).map(asObject))
      if (isWholeScore(score)) yield exportedScoreOf(score);
  }

  /** A trace's own row may come in a later import, and then takes the place of what its observations said. */
  *finish(): Generator<Item> {
    for (const [runId, seen] of this.traces) yield { ...rootOf(runId, seen), isProvisional: true };
    this.traces.clear();
    for (const scores of this.eventScores.values()) yield* scores.sorted();
    this.eventScores.clear();
  }

  private *readObservation(row: Fields, isEvent = false): Generator<Item> {
    const runId = usableId(row.traceId, "traceId");
    const step = stepOf(row, runId);
    const seen = this.traces.get(runId) ?? {};
    this.traces.set(runId, seen);
    if (step.startedAt !== undefined) seen.start = Math.min(seen.start ?? Infinity, step.startedAt);
    if (step.endedAt !== undefined) seen.end = Math.max(seen.end ?? 0, step.endedAt);
    (seen.top ??= new TopObservation()).add(step, isTop(row));
    seen.beganAt ??= timeIfAny(row.traceTimestamp);
    seen.name ??= wordOf(row.traceName);
    seen.context = widened(seen.context, row);
    // A later export may have its end. An event has none.
    const isUnfinished = !row.endTime && row.type !== "EVENT";
    seen.isUnfinished ||= isUnfinished;
    // A call that lacks its end has no duration either.
    if (isUnfinished && (isModelCall(step) || step.kind === "tool")) delete step.startedAt;
    yield { phase: "end", runId, step, isProvisional: isUnfinished || undefined };
    const scores = columnScoresOf(row, runId, step.id);
    if (!isEvent) return yield* scores;
    const held = this.eventScores.get(runId) ?? new EventScores();
    this.eventScores.set(runId, held);
    held.add(step.id, scores);
  }

  private *readTrace(row: Fields): Generator<Item> {
    const runId = usableId(row.id, "A trace's id");
    const seen = this.traces.get(runId) ?? {};
    const at = exportedTime(row.timestamp, "timestamp");
    this.traces.delete(runId);
    const start = at === undefined ? seen.start : Math.min(at, seen.start ?? at);
    const [metadata, name] = [decoded(row.metadata), wordOf(row.name) ?? seen.name];
    const bodies = bodiesIn(row);
    const context = { ...seen.context, ...contextIn(row, asObject(metadata)) };
    const root = rootOf(
      runId,
      { ...seen, beganAt: at, start, name, context },
      { ...bodies, rest: filled({ metadata }) },
    );
    yield { ...root, isProvisional: seen.isUnfinished || undefined };
    yield* columnScoresOf(row, runId);
  }
}

function rankOf(given: Fields): number | undefined {
  const record = inCamelCase(given);
  // A trace's root is written with its row, and needs the times of its observations. A score needs its run.
  if (isObservation(record) || isDownload(record)) return 0;
  return isScore(record) || isManifest(record) ? 2 : isTrace(record) ? 1 : undefined;
}

export const langfuse: ExportFormat = {
  source: "langfuse",
  rankOf,
  columns: LANGFUSE_COLUMNS,
  open: () => new LangfuseReader(),
};
