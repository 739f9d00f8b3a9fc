// Which of an event's names the site shows below `bodies`, by who chose each.
import type { EvidenceEvent } from "../evidence/event";
import { asObject, asString, type Json, type JsonObject } from "../json/value";
import { isIdentifier, type NameKind } from "./identifier";

export const ROLES = ["agent", "model", "tool"] as const;

export type NameRole = (typeof ROLES)[number];

/** The other keys that hold a declared name, in `data` or among a span's attributes. */
export const NAME_KEYS: ReadonlyMap<string, NameKind> = new Map([
  ["answered_by", "model"],
  ["gen_ai.request.model", "model"],
  ["gen_ai.response.model", "model"],
  ["mlflow.llm.model", "model"],
  ["gen_ai.agent.name", "declared"],
  ["gen_ai.tool.name", "declared"],
]);

/** Names that libraries give their own spans. */
const KNOWN_OPERATION =
  /^(?:agent run|running (?:\d{1,3} )?tools?|running output function|preparing model request params|handle model response|model request|Agent workflow|History compacted|Interrupted by the user|(?:[Ss]tep|[Tt]urn) \d{1,4})$/;
/** These are followed by the name of what they act on. */
const OPERATION_ON =
  /^(?:chat|chat\.completions|text_completion|generate_content|embeddings|execute_tool|tool_call|running tool:|invoke_agent|create_agent|invoke_workflow) (.+)$/;

/** Their readers take a step's own name for its agent or tool, where the client declares none. */
const READ_SOURCES = new Set(["otlp", "otlp-file", "langsmith", "langsmith-file", "langfuse", "proviras"]);
/** Under these, the tracer takes the invocation's name for the agent. */
const TRACED_PLATFORMS = new Set<Json | undefined>(["langgraph", "langchain"]);

/** OpenLLMetry names a workflow for its thread's id. Stored runs have that as an agent, and as a step's own name. */
const THREAD_AS_AGENT = /^conversation\./;
const THREAD_AS_STEP = /^conversation\..+\.workflow$/s;

function kindOf({ component, data }: EvidenceEvent, role: NameRole): NameKind {
  const { declared, name, platform } = asObject(data.runglass);
  if (role === "model") return "model";
  if (declared === true) return "declared";
  if (declared === false && role === "agent") return "freeForm";
  // OpenLIT passes a run's own name off as an agent's, and an event that is not marked does not say who sent it.
  if (role === "agent" && component === "otlp" && name === `invoke_agent ${asString(data.agent)}`) return "freeForm";
  const isOwnName = READ_SOURCES.has(component)
    ? data[role] === name
    : role === "agent" && TRACED_PLATFORMS.has(platform);
  return isOwnName ? "freeForm" : "declared";
}

/** The event's agent, model or tool, if it shows below `bodies`. */
export function shownName(event: EvidenceEvent, role: NameRole): string | undefined {
  const name = event.data[role];
  if (typeof name !== "string") return undefined;
  if (role === "agent" && READ_SOURCES.has(event.component) && THREAD_AS_AGENT.test(name)) return undefined;
  return isIdentifier(name, kindOf(event, role)) ? name : undefined;
}

/** The tracer gives a node as its path, `outer.inner`. */
function isDeclared(name: string, { declared, node }: Readonly<JsonObject>): boolean {
  return declared === true || `.${asString(node)}`.endsWith(`.${name}`);
}

/** Whether a step's own name shows below `bodies`. */
export function showsOwnName(event: EvidenceEvent, name: Json | undefined): name is string {
  if (typeof name !== "string" || THREAD_AS_STEP.test(name)) return false;
  if (isIdentifier(name, isDeclared(name, asObject(event.data.runglass)) ? "declared" : "freeForm")) return true;
  if (KNOWN_OPERATION.test(name)) return true;

  const attributes = asObject(event.data.attributes);
  const subject = OPERATION_ON.exec(name)?.[1] ?? name;
  // A call is named for the model that was asked for, and the one that answers adds a version to that.
  const isModel = subject !== name && shownName(event, "model")?.startsWith(subject) === true;
  return (
    isModel ||
    ROLES.some((role) => shownName(event, role) === subject) ||
    [...NAME_KEYS].some(([key, kind]) => attributes[key] === subject && isIdentifier(subject, kind))
  );
}

/** The agent, model or tool of an event that has been cut. One that provevi would hide is under `runglass`. */
export function nameIn(data: Readonly<JsonObject>, role: NameRole): string | null {
  return asString(data[role]) ?? asString(asObject(data.runglass)[role]);
}
