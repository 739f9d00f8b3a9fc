import { asString } from "../../json/value";
import { responseOf } from "../../outline/conversation/read";
import { rejectionOf, type Batch } from "../batch";
import type { Amendment, Micros } from "../fact";
import { filled } from "../fields";
import { storedResponseOf } from "../response";
import { EVALUATION, scoreOfEvaluation } from "./evaluations";
import { checkIds } from "./ids";
import { addTurns, type MessageTurns } from "./conventions/message-events";
import type { Framed, LogRecord } from "./wire";

interface Learned extends MessageTurns {
  runId: string;
  stepId: string;
  time: Micros;
}

function amendmentOf({ runId, stepId, time, input, output }: Learned): Amendment {
  const payload = filled({ request: input, response: storedResponseOf(responseOf(output)) });
  return { phase: "amendment", runId, stepId, time: time || undefined, payload };
}

/** One amendment for each span whose messages are among the records, and a score for each evaluation. An application's other logs are not kept. */
export function* factsOfLogs(records: readonly Framed<LogRecord>[]): Batch {
  const steps = new Map<string, Learned>();
  for (const framed of records) {
    try {
      const record = framed.read();
      const name = record.name || (asString(record.attributes.get("event.name")) ?? "");
      if (!name.startsWith("gen_ai.")) continue;
      if (name === EVALUATION) {
        yield scoreOfEvaluation(record, record);
        continue;
      }
      checkIds(record);

      const key = record.traceId + record.spanId;
      const learned = steps.get(key) ?? {
        runId: record.traceId,
        stepId: record.spanId,
        time: 0,
        input: [],
        output: [],
      };
      learned.time = Math.max(learned.time, record.time);
      if (addTurns(learned, { ...record, name }, record.body)) steps.set(key, learned);
    } catch (error) {
      yield rejectionOf(error);
    }
  }
  for (const learned of steps.values()) yield amendmentOf(learned);
}
