// Langfuse's downloads and batch exports. A trace is a run's root step, and its observations go below that.
import { tryParseJson } from "../../../json/parse";
import { asArray, asFinite, asObject, asString, isObject, type Json } from "../../../json/value";
import { contextOf, tagsOf } from "../../context";
import type { Context, Micros, SourceStep } from "../../fact";
import { clipUnits, countOf, defined, filled, isEmpty, labelTextOf, malformed, wordOf } from "../../fields";
import { Attributes } from "../../otlp/attributes";
import { readLangfuse } from "../../otlp/conventions/langfuse";
import type { Span } from "../../otlp/wire";
import { isModelCall } from "../../step-event";
import { digestOf, usableId } from "../ids";
import { numberIn, withoutNulls, type Fields, type Item, type ScoreItem, type StepItem } from "../item";
import { exportedTime, timeIfAny } from "../times";
import type { ExportFormat, ExportReader } from "./export-format";
import { RepeatedScores } from "./repeated-scores";
import type { Columns } from "./table";

const COLUMNS: Columns = {
  texts: `id traceId parentObservationId observationId projectId type name traceName level statusMessage model
    providedModelName modelParameters input output metadata sessionId userId environment release version htmlPath
    bookmarked public dataType value stringValue comment comments`.split(/\s+/),
  times: ["startTime", "endTime", "completionStartTime", "timestamp"],
  counts: ["inputUsage", "outputUsage", "promptTokens", "completionTokens"],
  amounts: ["calculatedTotalCost", "totalCost"],
  structures: ["usageDetails", "costDetails", "usage", "tags", "traceTags", "toolCalls", "toolCallNames"],
};

/** The columns that are no score's, whatever they hold. */
const OWN_COLUMNS = new Set([...COLUMNS.texts, ...COLUMNS.structures, "observations", "scores", "corrections"]);

/** What a trace's observations have said of it. It is small, since one is kept for each trace of an export. */
interface Seen {
  start?: Micros;
  end?: Micros;
  /** Of the top observation that ended last. */
  error?: string;
  topEnd?: Micros;
  name?: string;
  context?: Context;
  /** One had not ended when it was exported. */
  isUnfinished?: boolean;
}

const isObservation = (row: Fields): boolean => "traceId" in row && "type" in row && "startTime" in row;
const isScore = (row: Fields): boolean => "traceId" in row && "dataType" in row && "name" in row;
const isTrace = (row: Fields): boolean =>
  "id" in row && "timestamp" in row && ["htmlPath", "bookmarked", "public", "projectId"].some((key) => key in row);
const isDownload = ({ observations, trace }: Fields): boolean =>
  Array.isArray(observations) && (isObject(trace) || isObservation(asObject(observations[0])));

/** Bodies may be JSON inside a string, even twice over. */
function decoded(value: Json | undefined): Json | undefined {
  for (let times = 0; times < 3 && typeof value === "string" && /^\s*["[{]/.test(value); times++) {
    const inner = tryParseJson(value);
    if (inner === undefined) break;
    value = inner;
  }
  return value;
}

function contextIn(row: Fields, metadata: Json | undefined): Context {
  const said = defined({
    thread_id: labelTextOf(row.sessionId),
    user: labelTextOf(row.userId),
    tags: tagsOf(decoded(row.traceTags ?? row.tags)),
    environment: row.environment === "default" ? undefined : wordOf(row.environment),
    release: wordOf(row.release ?? row.version),
  });
  return defined(contextOf(asObject(metadata)), said);
}

function scoreOf(row: Fields): ScoreItem[] {
  const { dataType, stringValue, observationId } = row;
  const number = numberIn(row.value);
  if (dataType === "NUMERIC" && number === null && typeof row.value === "string")
    throw malformed(`value is "${clipUnits(row.value, 40)}", and must be a plain number such as 0.5.`);
  const text = wordOf(stringValue) ?? wordOf(row.value);
  const value =
    dataType === "BOOLEAN" ? number === 1 || /^true$/i.test(text ?? "") : dataType === "NUMERIC" ? number : text;
  const name = wordOf(row.name);
  if (name === undefined || value === undefined || value === null || !row.traceId) return [];
  const stepId = observationId ? usableId(observationId, "observationId") : undefined;
  const about = { runId: usableId(row.traceId, "traceId"), step: stepId, name, value };
  const id = labelTextOf(row.id) ?? `${stepId} 0 ${name}`;
  return [{ phase: "score", ...about, id, comment: asString(row.comment) }];
}

/** In a batch export each score's name is a column, which lists its values. */
function columnScoresOf(row: Fields, runId: string, stepId?: string): ScoreItem[] {
  return Object.entries(row).flatMap(([name, cell]) =>
    asArray(OWN_COLUMNS.has(name) ? null : decoded(cell)).flatMap((given, index): ScoreItem[] => {
      const value = typeof given === "boolean" ? given : (asFinite(given) ?? wordOf(given));
      return value === undefined
        ? []
        : [{ phase: "score", runId, step: stepId, id: `${stepId} ${index} ${name}`, name, value }];
    }),
  );
}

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
  const spend = {
    model: row.model ?? row.providedModelName,
    usage_details: usageIn(row),
    cost_details: decoded(row.costDetails) ?? filled({ total: row.calculatedTotalCost ?? row.totalCost }),
    completion_start_time: row.completionStartTime,
  };
  const said = { type, level: row.level, status_message: row.statusMessage };
  const bodies = { input: decoded(row.input), output: decoded(row.output) };
  const attributes = Object.entries(filled({ ...said, ...bodies, ...(isCall ? spend : {}) }));
  const name = wordOf(row.name);
  const span = {
    attributes: new Attributes(attributes.map(([key, value]) => [`langfuse.observation.${key}`, value])),
    name: name ?? "",
    start: startedAt ?? 0,
    flags: 0,
  };
  const { isParentless: _, ...details } = readLangfuse(span as Span, undefined) ?? { kind: "span" };
  return {
    ...details,
    id: usableId(row.id, "An observation's id"),
    parentId: row.parentObservationId ? usableId(row.parentObservationId, "parentObservationId") : rootIdOf(runId),
    isRoot: false,
    name,
    declared: details.kind === "tool" || undefined,
    tool: isModelCall(details) ? undefined : details.tool,
    startedAt,
    endedAt: startedAt && Math.max(startedAt, endedAt ?? 0),
    rest: filled({ metadata: decoded(row.metadata), model_parameters: decoded(row.modelParameters) }),
  };
}

const rootIdOf = (runId: string): string => digestOf("trace", runId);

function rootOf(runId: string, { start, end, error, name, context }: Seen, more: Partial<SourceStep> = {}): StepItem {
  const times = { startedAt: start, endedAt: end ?? start };
  const step = { id: rootIdOf(runId), isRoot: true, name, agent: name, declared: false, error, context, ...times };
  return { phase: "end", runId, step: { ...step, kind: "chain", ...more } };
}

class LangfuseReader implements ExportReader {
  private readonly traces = new Map<string, Seen>();
  private readonly scores = new RepeatedScores();

  *read(record: Fields): Generator<Item> {
    const row = withoutNulls(record);
    if (isObservation(row)) return yield* this.readObservation(row);
    if (isScore(row)) return yield* this.readScore(row);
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
    for (const score of asArray(row.scores ?? trace.scores)) yield* this.readScore(asObject(score));
  }

  /** A trace's own row may come in a later import, and then takes the place of what its observations said. */
  *finish(): Generator<Item> {
    for (const [runId, seen] of this.traces) yield { ...rootOf(runId, seen), isProvisional: true };
    this.traces.clear();
    yield* this.scores.release();
  }

  private *readScore(row: Fields): Generator<Item> {
    for (const score of scoreOf(row)) {
      this.scores.noteRow(score);
      yield score;
    }
  }

  private *readObservation(row: Fields): Generator<Item> {
    const runId = usableId(row.traceId, "traceId");
    const step = stepOf(row, runId);
    const seen = this.traces.get(runId) ?? {};
    this.traces.set(runId, seen);
    if (step.startedAt !== undefined) seen.start = Math.min(seen.start ?? Infinity, step.startedAt);
    if (step.endedAt !== undefined) seen.end = Math.max(seen.end ?? 0, step.endedAt);
    const isTop = !row.parentObservationId;
    if (isTop && (step.endedAt ?? 0) >= (seen.topEnd ?? 0))
      Object.assign(seen, { topEnd: step.endedAt, error: step.error });
    seen.name ??= wordOf(row.traceName);
    if (isTop || seen.context === undefined) seen.context = contextIn(row, undefined);
    // A later export may have its end. An event has none.
    const isUnfinished = !row.endTime && row.type !== "EVENT";
    seen.isUnfinished ||= isUnfinished;
    yield { phase: "end", runId, step, isProvisional: isUnfinished || undefined };
    for (const score of columnScoresOf(row, runId, step.id)) this.scores.holdColumn(score);
  }

  private *readTrace(row: Fields): Generator<Item> {
    const runId = usableId(row.id, "A trace's id");
    const seen = this.traces.get(runId) ?? {};
    const at = exportedTime(row.timestamp, "timestamp");
    this.traces.delete(runId);
    const start = at === undefined ? seen.start : Math.min(at, seen.start ?? at);
    const [metadata, name] = [decoded(row.metadata), wordOf(row.name) ?? seen.name];
    const bodies = filled({ input: decoded(row.input), output: decoded(row.output) });
    const context = { ...seen.context, ...contextIn(row, metadata) };
    const root = rootOf(runId, { ...seen, start, name, context }, { ...bodies, rest: filled({ metadata }) });
    yield { ...root, isProvisional: seen.isUnfinished || undefined };
    for (const score of columnScoresOf(row, runId)) this.scores.holdColumn(score);
  }
}

function rankOf(record: Fields): number | undefined {
  // A trace's root is written with its row, and needs the times of its observations. A score needs its run.
  if (isObservation(record) || isDownload(record)) return 0;
  return isScore(record) ? 2 : isTrace(record) ? 1 : undefined;
}

export const langfuse: ExportFormat = {
  source: "langfuse",
  rankOf,
  columns: COLUMNS,
  open: () => new LangfuseReader(),
};
