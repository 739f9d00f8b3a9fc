import { Refusal } from "../../../errors/refusal";
import { asArray, asObject, type Json } from "../../../json/value";
import { spansIn } from "../../otlp/json";
import { factsOfSpans } from "../../otlp/traces";
import type { ScoreFact } from "../../score";
import { isStep, type Fields, type Item } from "../item";
import type { ExportFormat } from "./export-format";
import { isJaegerTrace, requestOfJaeger } from "./jaeger";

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

function* read(record: Fields): Generator<Item> {
  const { resourceSpans, batches } = requestIn(record) ?? {};
  let refusal: Refusal | undefined;
  for (const group of asArray(resourceSpans ?? batches)) {
    for (const fact of factsOfSpans(spansIn({ resourceSpans: [group] } as Json))) {
      if (fact.phase === "rejected") refusal ??= new Refusal(400, fact.code, fact.message);
      else if (fact.phase === "score") yield* itemOfScore(fact);
      else if (isStep(fact)) yield fact;
    }
  }
  if (refusal !== undefined) throw refusal;
}

export const otlpFile: ExportFormat = {
  source: "otlp-file",
  rankOf: (record) => (isOtherSignal(record) || requestIn(record) !== undefined ? 0 : undefined),
  grows: true,
  open: () => ({ read }),
};
