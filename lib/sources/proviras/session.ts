import { asString, isObject, type JsonObject } from "../../json/value";
import type { ClosingFact, OpeningFact } from "../fact";
import { clipUnits, filled, idOf, jsonOf, malformed, wordOf } from "../fields";
import { timeOf } from "../time";

const MAX_TITLE_LENGTH = 500;

export const UNNAMED_AGENT = "unnamed-agent";

/** What is known of the agent that sends a session. Its id is a credential, and so is not here. */
export interface Sender {
  name: string;
  platform: string | null;
  parentName: string | null;
}

export function readFields(body: Buffer): JsonObject {
  const fields = jsonOf(body.toString(), "The body");
  if (!isObject(fields)) throw malformed("The body must be a JSON object.");
  return fields;
}

export function openingOf(fields: Readonly<JsonObject>, sender: Sender): OpeningFact {
  const task = asString(fields.taskDescription) || undefined;
  const title = task && clipUnits(task, MAX_TITLE_LENGTH);
  return {
    phase: "open",
    runId: idOf(fields.sessionId, "sessionId"),
    time: timeOf(fields.startedAt, "startedAt"),
    agent: sender.name,
    context: {
      title,
      surface: wordOf(fields.surface),
      platform: sender.platform ?? undefined,
      metadata: sender.parentName === null ? undefined : { parent_agent: sender.parentName },
    },
    rest: filled({ task: task === title ? undefined : task }),
  };
}

export function closingOf(fields: Readonly<JsonObject>): ClosingFact {
  const failed = fields.status === "failed" || fields.status === "error";
  if (!failed && fields.status !== "completed" && fields.status !== "success") {
    throw malformed("A session's closing status must be completed, success, failed or error.");
  }
  return {
    phase: "close",
    runId: idOf(fields.sessionId, "sessionId"),
    time: timeOf(fields.completedAt, "completedAt"),
    failed,
    error: asString(fields.error) || undefined,
    rest: filled({ total_tokens: fields.totalTokens, total_latency_ms: fields.totalLatencyMs }),
  };
}
