import { Refusal } from "../../../errors/refusal";
import { asArray, asObject, type Json } from "../../../json/value";
import type { Batch } from "../../batch";
import { logsIn, spansIn } from "../../otlp/json";
import { factsOfLogs } from "../../otlp/logs";
import { factsOfSpans } from "../../otlp/traces";
import type { ScoreFact } from "../../score";
import { isStep, type Fields, type Item } from "../item";
import type { ExportFormat, ExportReader } from "./export-format";
import { isJaegerTrace, requestOfJaeger } from "./jaeger";

const METRICS = "Its metrics were left out, since Runglass takes none.";
const OTHER_LOGS = "Log records that hold no message or evaluation of a span were left out.";

/** Tempo's and Jaeger's newer APIs wrap a request. */
function requestIn(record: Fields): Fields | undefined {
  if (isJaegerTrace(record)) return requestOfJaeger(record);
  const wrapped = [record, asObject(record.trace), asObject(record.result)];
  return wrapped.find((request) => Array.isArray(request.resourceSpans ?? request.batches));
}

const isOtherSignal = (record: Fields): boolean => "resourceLogs" in record || "resourceMetrics" in record;

function itemOfScore({ runId, step, id, name, value, label, comment }: ScoreFact): Item[] {
  const verdict = value ?? label;
  if (runId === undefined || verdict === undefined) return [];
  const remark = [value !== undefined && label, comment].filter(Boolean).join("\n\n");
  return [{ phase: "score", runId, step, id: id ?? `${step} ${name}`, name, value: verdict, comment: remark }];
}

class OtlpReader implements ExportReader {
  private readonly leftOut = new Set<string>();

  *read(record: Fields): Generator<Item> {
    let refusal: Refusal | undefined;
    for (const fact of this.factsIn(record)) {
      if (fact.phase === "rejected") refusal ??= new Refusal(400, fact.code, fact.message);
      else if (fact.phase === "score") yield* itemOfScore(fact);
      else if (isStep(fact) || fact.phase === "amendment") yield fact;
    }
    if (refusal !== undefined) throw refusal;
  }

  takeLeftOut(): string[] {
    const leftOut = [...this.leftOut];
    this.leftOut.clear();
    return leftOut;
  }

  private *factsIn(record: Fields): Batch {
    const { resourceSpans, batches } = requestIn(record) ?? {};
    for (const group of asArray(resourceSpans ?? batches))
      yield* factsOfSpans(spansIn({ resourceSpans: [group] } as Json));
    if (asArray(record.resourceMetrics).length > 0) this.leftOut.add(METRICS);
    for (const group of asArray(record.resourceLogs)) yield* this.factsOfLogGroup(group);
  }

  private *factsOfLogGroup(group: Json): Batch {
    const logs = logsIn({ resourceLogs: [group] });
    if (!this.leftOut.has(OTHER_LOGS) && logs.some((log) => [...factsOfLogs([log])].length === 0))
      this.leftOut.add(OTHER_LOGS);
    yield* factsOfLogs(logs);
  }
}

export const otlpFile: ExportFormat = {
  source: "otlp-file",
  // Spans come first, since a selection judges a run by its steps.
  rankOf: (record) => (requestIn(record) !== undefined ? 0 : isOtherSignal(record) ? 1 : undefined),
  grows: true,
  open: () => new OtlpReader(),
};
