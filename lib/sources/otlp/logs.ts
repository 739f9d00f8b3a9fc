import { asString } from "../../json/value";
import { responseOf } from "../../outline/conversation/read";
import { rejectionOf, type Batch } from "../batch";
import type { Amendment, Micros } from "../fact";
import { filled } from "../fields";
import { storedResponseOf } from "../response";
import { EVALUATION, scoreOfEvaluation } from "./evaluations";
import { checkIds } from "./ids";
import { readClaudeCodeLog } from "./conventions/claude-code";
import { readCodexLog } from "./conventions/codex";
import { addTurns, type MessageTurns } from "./conventions/message-events";
import { serviceOf } from "./span-context";
import type { Framed, LogRecord } from "./wire";

interface Learned extends MessageTurns {
  runId: string;
  stepId: string;
  time: Micros;
  service: string | undefined;
}

function amendmentOf({ runId, stepId, time, service, input, output }: Learned): Amendment {
  const payload = filled({ request: input, response: storedResponseOf(responseOf(output)) });
  return { phase: "amendment", runId, stepId, time: time || undefined, service, payload };
}

/**
 * Amendments for the spans whose messages are among the records, and a score for each evaluation. An application's
 * other logs are not kept.
 */
export function* factsOfLogs(records: readonly Framed<LogRecord>[]): Batch {
  const steps = new Map<string, Learned>();
  for (const framed of records) {
    try {
      const record = framed.read();
      const service = serviceOf(framed.origin);
      const stated = asString(record.attributes.get("event.name")) ?? "";
      const name = record.name || stated;
      if (!name.startsWith("gen_ai.")) {
        // Claude Code gives an event's full name as the body, and Codex a line of its source as the name.
        const added =
          readClaudeCodeLog(asString(record.body) ?? name, record.attributes) ??
          readCodexLog(stated, record.attributes);
        // With tracing off, they write the same records in no span.
        if (added === undefined || record.spanId === "") continue;
        checkIds(record);
        yield {
          phase: "amendment",
          runId: record.traceId,
          stepId: record.spanId,
          time: record.time || undefined,
          service,
          ...added,
        };
        continue;
      }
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
        service,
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
