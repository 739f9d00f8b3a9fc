import type { Json } from "../../json/value";
import { batchOf, type Batch } from "../batch";
import { parentRunOf } from "../context";
import type { Details, Step, StepFact } from "../fact";
import { filled, isDeclared, wordOf } from "../fields";
import { isoOf } from "../time";
import { readAiSdk } from "./conventions/ai-sdk";
import { readGenAi } from "./conventions/gen-ai";
import { readMlflow } from "./conventions/mlflow";
import { readOpenInference } from "./conventions/open-inference";
import { readOpenLlmetry } from "./conventions/open-llmetry";
import { readPydanticAi } from "./conventions/pydantic-ai";
import { checkIds, parentIdOf } from "./ids";
import { addTurns, type Turns } from "./message-events";
import { takeContext, takeMetadata } from "./span-context";
import type { Framed, Origin, Span } from "./wire";

const SAYS_IF_REMOTE = 0x100;
const IS_REMOTE = 0x200;
const DECLARED_NAMES = ["gen_ai.agent.name", "gen_ai.tool.name", "agent.name", "tool.name", "graph.node.name"];

// The first that knows a span reads it. Most libraries also set some GenAI attributes, so those come last.
const CONVENTIONS = [readAiSdk, readOpenInference, readMlflow, readOpenLlmetry, readPydanticAi, readGenAi];

function detailsOf(span: Span): Details {
  for (const read of CONVENTIONS) {
    const details = read(span.attributes, span.name);
    if (details !== undefined) return details;
  }
  return { kind: "span" };
}

function isRootOf(flags: number, parentId: string | undefined): Step["isRoot"] {
  if (parentId === undefined) return true;
  return flags & SAYS_IF_REMOTE ? (flags & IS_REMOTE) !== 0 : "unknown";
}

function errorOf({ failed, statusMessage, events, attributes }: Span): string | undefined {
  if (!failed) return undefined;
  const exception = events.findLast((event) => event.name === "exception")?.attributes;
  const type = wordOf(exception?.get("exception.type") ?? attributes.get("error.type"));
  const said = exception?.get("exception.message");
  const message = statusMessage || (typeof said === "string" ? said : "");
  if (type === undefined || message.startsWith(type)) return message || "The span ended with an error.";
  return message === "" ? type : `${type}: ${message}`;
}

/** The SDKs call a service `unknown_service:<program>` until it is given a name. */
function serviceOf({ resource }: Origin): string | undefined {
  const name = wordOf(resource.get("service.name"));
  return name?.startsWith("unknown_service") ? undefined : name;
}

function factOf({ origin, read }: Framed<Span>): StepFact {
  const span = read();
  checkIds(span);
  const { attributes } = span;
  const parentId = parentIdOf(span.parentSpanId);
  const isRoot = isRootOf(span.flags, parentId);
  const declared = DECLARED_NAMES.map((key) => attributes.get(key));
  const details = detailsOf(span);
  const isTop = isRoot === true || details.kind === "agent";
  const metadata = takeMetadata(attributes);
  const context = takeContext(attributes, metadata, isTop ? origin.resource : null);

  const turns: Turns = { input: [], output: [] };
  const events = span.events
    .filter((event) => details.kind !== "model" || !addTurns(turns, event))
    .map((event): Json => ({ name: event.name, time: isoOf(event.time), attributes: event.attributes.toObject() }));
  const links = span.links.map((link): Json => ({
    trace_id: link.traceId,
    span_id: link.spanId,
    attributes: link.attributes.toObject(),
  }));
  const parentRun = parentRunOf(attributes.take("parent_run") ?? metadata.parent_run);
  const ofProcess = isRoot === true ? { resource: origin.resource.toObject(), library: origin.library || null } : {};

  // Not a spread, which V8 makes ten times slower here, since `details` comes in so many shapes.
  const step: Step = Object.assign({}, details, {
    id: span.spanId,
    parentId,
    isRoot,
    name: wordOf(span.name),
    declared: details.declared ?? isDeclared(span.name, [...declared, metadata.langgraph_node]),
    startedAt: span.start || undefined,
    endedAt: Math.max(span.start, span.end) || undefined,
    error: errorOf(span),
    input: turns.input.length > 0 ? (details.input ?? turns.input) : details.input,
    output: turns.output.length > 0 ? (details.output ?? turns.output) : details.output,
    context,
    parentRun,
    service: serviceOf(origin),
    rest: filled({ attributes: attributes.toObject(), metadata, events, links, ...ofProcess }),
  });
  return { phase: "end", runId: span.traceId, step };
}

export function factsOfSpans(spans: readonly Framed<Span>[]): Batch {
  return batchOf(spans, factOf);
}
