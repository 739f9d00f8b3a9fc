import { leadingClassOf, WORDLESS_ERRORS } from "../../evidence/error";
import { sha256 } from "../../evidence/hash";
import { asString, type Json } from "../../json/value";
import { clientOfLibrary } from "../../outline/clients";
import { batchOf, type Batch } from "../batch";
import { parentRunOf } from "../context";
import type { Fact, SourceStep, StepFact } from "../fact";
import { filled, isDeclared, wordOf } from "../fields";
import { isTaskRun, roundOf } from "../langchain/run";
import { isoOf } from "../time";
import type { Reading } from "./conventions/convention";
import { readSpan } from "./conventions/read";
import { EVALUATION, scoreOfEvaluation } from "./evaluations";
import { checkIds, parentIdOf } from "./ids";
import { serviceOf, takeContext, takeMetadata } from "./span-context";
import { IS_REMOTE, SAYS_IF_REMOTE, type Framed, type Origin, type Span, type SpanEvent } from "./wire";

const DECLARED_NAMES = [
  "gen_ai.agent.name",
  "gen_ai.tool.name",
  "agent.name",
  "tool.name",
  "graph.node.name",
  "graph.node.id",
];

function isRootOf(flags: number, parentId: string | undefined, { hasLocalParent }: Reading): SourceStep["isRoot"] {
  if (parentId === undefined) return true;
  if (flags & SAYS_IF_REMOTE) return (flags & IS_REMOTE) !== 0;
  return hasLocalParent ? false : "unknown";
}

function errorTypeOf({ events, attributes }: Span): string | undefined {
  const exception = events.findLast((event) => event.name === "exception")?.attributes;
  const stated = wordOf(attributes.get("error.type"));
  const recorded = wordOf(exception?.get("exception.type"));
  if (recorded === undefined) return stated;
  // JavaScript's SDK records an error's code, or else its name. A `DOMException`'s code is a small number, and the
  // classes of providers' clients all go by the name `Error`.
  if (/^\d\d?$/.test(recorded))
    return leadingClassOf(asString(exception?.get("exception.stacktrace")) ?? "") ?? recorded;
  return (recorded === "Error" ? leadingClassOf(stated ?? "") : null) ?? recorded;
}

function errorOf(span: Span, marked: string | undefined): string | undefined {
  const { failed, statusMessage, events } = span;
  if (!failed) return marked;
  const type = errorTypeOf(span);
  const said = events.findLast((event) => event.name === "exception")?.attributes.get("exception.message");
  const message = statusMessage || (typeof said === "string" ? said : (marked ?? ""));
  // Python's SDK gives the type with its module, and begins the message with the bare class.
  const isNamed =
    type === undefined || [type, type.slice(type.lastIndexOf(".") + 1)].some((name) => message.startsWith(name));
  if (isNamed) return message || WORDLESS_ERRORS.span;
  return message === "" ? type : `${type}: ${message}`;
}

/** Their ids follow from the span's, so that a span which is sent again adds nothing. Every level sees them. */
function innerCallsOf({ traceId, spanId, parentSpanId }: Span, { kind, calls = [] }: Reading): StepFact[] {
  return calls.map(({ callId, ...call }, at) => {
    const parentId = (callId !== undefined && kind === "model" && parentIdOf(parentSpanId)) || spanId;
    const id = sha256(callId === undefined ? `${spanId} ${at}` : `${traceId} ${callId}`).slice(0, 16);
    return { phase: "end", runId: traceId, step: { ...call, id, parentId, isRoot: false } };
  });
}

function factsOf(span: Span, origin: Origin): Fact[] {
  checkIds(span);
  const { attributes } = span;
  const declared = DECLARED_NAMES.map((key) => attributes.get(key));
  const details = readSpan(span, origin.library);
  const parentId = details.isParentless ? undefined : parentIdOf(span.parentSpanId);
  const isRoot = !details.onlyDispatches && isRootOf(span.flags, parentId, details);
  const isTop = isRoot === true || details.kind === "agent";
  const metadata = takeMetadata(attributes);
  const context = takeContext(attributes, metadata, isTop ? origin.resource : null);
  context.thread_id ??= details.context?.thread_id;
  context.user ??= details.context?.user;

  const events = span.events.map((event): Json => ({
    name: event.name,
    time: isoOf(event.time),
    attributes: event.attributes.toObject(),
  }));
  const links = span.links.map((link): Json => ({
    trace_id: link.traceId,
    span_id: link.spanId,
    attributes: link.attributes.toObject(),
  }));
  const parentRun = parentRunOf(attributes.take("parent_run") ?? metadata.parent_run);
  const ofProcess = isRoot === true ? { resource: origin.resource.toObject(), library: origin.library || null } : {};

  const name = details.name ?? wordOf(span.name);
  const invocation = details.agent && `invoke_agent ${details.agent}`;

  // Not a spread, which V8 makes ten times slower here, since `details` comes in so many shapes.
  const step: SourceStep = Object.assign({}, details, {
    id: span.spanId,
    parentId,
    isRoot,
    name,
    declared:
      details.declared ??
      isDeclared(span.name, [...declared, metadata.langgraph_node]) ??
      isDeclared(name, [invocation]),
    round: roundOf(span.name, metadata),
    isTask: isTaskRun(span.name, metadata),
    startedAt: span.start || undefined,
    endedAt: Math.max(span.start, span.end) || undefined,
    error: errorOf(span, details.error),
    errorType: span.failed ? errorTypeOf(span) : undefined,
    deferred: details.deferred ?? attributes.has("pydantic_ai.tool.deferral.name"),
    context,
    parentRun,
    client:
      details.client ??
      (isTop ? clientOfLibrary(origin.library, origin.resource.get("telemetry.sdk.language")) : undefined),
    service: serviceOf(origin),
    rest: filled({ attributes: attributes.toObject(), metadata, events, links, ...ofProcess }),
  });
  const facts: Fact[] = [...innerCallsOf(span, details), { phase: "end", runId: span.traceId, step }];
  const { parentFailure: failure, parentPayload: payload } = details;
  if ((failure ?? payload) === undefined || parentId === undefined) return facts;
  return [
    ...facts,
    { phase: "amendment", runId: span.traceId, stepId: parentId, time: step.endedAt, failure, payload },
  ];
}

export function* factsOfSpans(spans: readonly Framed<Span>[]): Batch {
  const evaluations: [Span, SpanEvent][] = [];
  const batch = batchOf(spans, ({ origin, read }) => {
    const span = read();
    const facts = factsOf(span, origin);
    for (const event of span.events) if (event.name === EVALUATION) evaluations.push([span, event]);
    return facts;
  });
  for (const facts of batch) yield* Array.isArray(facts) ? facts : [facts];
  yield* batchOf(evaluations, (evaluation) => scoreOfEvaluation(...evaluation));
}
