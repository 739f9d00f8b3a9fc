// The standard load: traces of an agent that calls a model and a tool in turn, about 1,280 bytes a span as OTLP protobuf.
import {
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  type Attributes,
  type HrTime,
  type SpanContext,
} from "@opentelemetry/api";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-node";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { inBatches } from "../../lib/db/sql";
import { sha256 } from "../../lib/evidence/hash";
import { fewWords, type TextSource } from "./text";

const AGENTS = ["returns-desk", "travel-planner", "ledger-checker", "release-helper"];
const MODELS = ["gpt-4o", "gpt-4o-mini", "claude-sonnet-4-5"];
const TOOLS = ["find_booking", "query_ledger", "fetch_page", "notify_team", "open_file"];
const RESOURCE = resourceFromAttributes({ "service.name": "runglass-bench" });
const SCOPE = { name: "runglass-bench", version: "1" };

export interface LoadShape {
  /** Picks the ids, so each load into one database needs its own. */
  seed: string;
  traces?: number;
  spansPerTrace?: number;
  spansPerRequest?: number;
  text?: TextSource;
}

export interface Load {
  requests: Uint8Array<ArrayBuffer>[];
  spans: number;
  spansPerTrace: number;
  traces: number;
  lastTraceId: string;
  /** A word that is in the last trace's prompts alone. */
  needle: string;
}

export interface Step {
  name: string;
  fromMs: number;
  toMs: number;
  attributes: Attributes;
  error?: string;
}

export function needleOf(traceId: string): string {
  return `case${traceId.slice(0, 10)}`;
}

export function said(role: string, content: string): object {
  return { role, parts: [{ type: "text", content }] };
}

export function exchange(prompts: object[], answer: string): Attributes {
  return {
    "gen_ai.input.messages": JSON.stringify(prompts),
    "gen_ai.output.messages": JSON.stringify([{ ...said("assistant", answer), finish_reason: "stop" }]),
  };
}

/** A trace's steps in the order they end, so the root is last. One trace in twenty fails. */
function stepsOf(traceId: string, index: number, count: number, text: TextSource): Step[] {
  const generator = xorshift128plus(parseInt(traceId.slice(0, 7), 16));
  const random = (below: number): number => uniformInt(generator, 0, below - 1);
  const agent = AGENTS[random(AGENTS.length)];
  const model = MODELS[random(MODELS.length)] as string;
  const question = `Regarding ${needleOf(traceId)}: ${text(random, 80)}`;
  const fails = index % 20 === 19;

  const chat = (): Omit<Step, "fromMs" | "toMs"> => ({
    name: `chat ${model}`,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": model.startsWith("gpt") ? "openai" : "anthropic",
      "gen_ai.request.model": model,
      "gen_ai.request.temperature": 0.3,
      "gen_ai.response.model": model,
      "gen_ai.response.finish_reasons": ["stop"],
      "gen_ai.usage.input_tokens": 200 + random(2200),
      "gen_ai.usage.output_tokens": 40 + random(360),
      ...exchange(
        [
          said("system", `You are the ${agent}. Answer briefly, and check each figure with a tool first.`),
          said("user", `${question} ${text(random, 570)}`),
        ],
        text(random, 520),
      ),
    },
  });
  const toolCall = (isFailing: boolean, tool = TOOLS[random(TOOLS.length)]): ReturnType<typeof chat> => ({
    name: `execute_tool ${tool}`,
    error: isFailing ? `${tool} did not answer in time` : undefined,
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": tool,
      "gen_ai.tool.call.id": `call_${1e8 + random(9e8)}`,
      "gen_ai.tool.call.arguments": JSON.stringify({ query: text(random, 50) }),
      ...(!isFailing && { "gen_ai.tool.call.result": JSON.stringify({ text: text(random, 205) }) }),
    },
  });

  const fromMs = Date.now() - 3_600_000 + index * 100;
  let toMs = fromMs;
  const steps = Array.from({ length: count - 1 }, (_, at): Step => ({
    ...(at % 2 ? toolCall(fails && at >= count - 3) : chat()),
    fromMs: toMs,
    toMs: (toMs += 5 + random(1500)),
  }));
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": agent,
    "gen_ai.conversation.id": `thread-${Math.floor(index / 5)}`,
    ...exchange([said("user", question)], text(random, 200)),
  };
  return [
    ...steps,
    { name: `invoke_agent ${agent}`, fromMs, toMs, attributes, error: fails ? "a tool failed" : undefined },
  ];
}

function hrTime(epochMs: number): HrTime {
  return [Math.floor(epochMs / 1000), (epochMs % 1000) * 1_000_000];
}

export function spansOf(traceId: string, steps: readonly Step[]): ReadableSpan[] {
  const contextOf = (at: number): SpanContext => ({
    traceId,
    spanId: sha256(traceId + at).slice(0, 16),
    traceFlags: TraceFlags.SAMPLED,
  });
  const root = steps.length - 1;
  return steps.map(({ name, fromMs, toMs, attributes, error }, at) => ({
    name,
    attributes,
    kind: SpanKind.INTERNAL,
    spanContext: () => contextOf(at),
    parentSpanContext: at === root ? undefined : contextOf(root),
    startTime: hrTime(fromMs),
    endTime: hrTime(toMs),
    duration: hrTime(toMs - fromMs),
    ended: true,
    status: { code: error === undefined ? SpanStatusCode.OK : SpanStatusCode.ERROR, message: error },
    events: [],
    links: [],
    resource: RESOURCE,
    instrumentationScope: SCOPE,
    droppedAttributesCount: 0,
    droppedEventsCount: 0,
    droppedLinksCount: 0,
  }));
}

/** Encodes every request before any clock starts. */
export function makeLoad({
  seed,
  traces = 1000,
  spansPerTrace = 20,
  spansPerRequest = 512,
  text = fewWords,
}: LoadShape): Load {
  const ids = Array.from({ length: traces }, (_, index) => sha256(`${seed} ${index}`).slice(0, 32));
  const spans = ids.flatMap((id, index) => spansOf(id, stepsOf(id, index, spansPerTrace, text)));
  const lastTraceId = ids.at(-1) as string;
  return {
    requests: inBatches(spans, spansPerRequest).map(
      (batch) => new Uint8Array(ProtobufTraceSerializer.serializeRequest(batch) ?? []),
    ),
    spans: spans.length,
    spansPerTrace,
    traces,
    lastTraceId,
    needle: needleOf(lastTraceId),
  };
}
