// A coding agent: one long run, in which every model call resends a history that grows by 2 KB a turn.
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xorshift128plus } from "pure-rand/generator/xorshift128plus";
import { inBatches } from "../../lib/db/sql";
import { sha256 } from "../../lib/evidence/hash";
import { exchange, needleOf, said, spansOf, type Load, type Step } from "./workload";

const MODEL = "claude-sonnet-4-5";
const TURN_MS = 2000;

interface Turn {
  reply: string;
  result: string;
}

interface Script {
  id: string;
  instructions: string;
  task: string;
  turns: Turn[];
  beganAt: number;
}

/** The words are made up, and a few of 50,000 are common, so that they compress about as badly as code does. */
function scriptOf(seed: string, calls: number): Script {
  const generator = xorshift128plus(calls);
  const text = (length: number): string => {
    let made = "";
    while (made.length < length) {
      const rank = Math.floor(50_000 ** (uniformInt(generator, 0, 99_999) / 100_000));
      made += `${(Math.imul(rank, 0x85ebca6b) >>> 0).toString(36).slice(0, rank < 100 ? 3 : 6)} `;
    }
    return made;
  };
  const id = sha256(seed).slice(0, 32);
  return {
    id,
    instructions: text(20_000),
    task: `Fix ${needleOf(id)}: ${text(80)}`,
    turns: Array.from({ length: calls }, () => ({ reply: text(400), result: text(1600) })),
    beganAt: Date.now() - calls * TURN_MS,
  };
}

/** A clock in the system prompt means that no call begins with the bytes of the one before. */
function systemPrompt({ instructions, beganAt }: Script, call: number): string {
  return `It is ${new Date(beganAt + call * TURN_MS).toISOString()}. ${instructions}`;
}

/** As OTLP protobuf, a turn a request. */
export function codingAgentLoad(seed: string, calls: number): Load {
  const script = scriptOf(seed, calls);
  const { id, task, turns, beganAt } = script;
  const history = [said("user", task)];
  const steps = turns.flatMap(({ reply, result }, call): Step[] => {
    const at = beganAt + call * TURN_MS;
    const chat = {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "anthropic",
      "gen_ai.request.model": MODEL,
      "gen_ai.usage.input_tokens": 5000 + 500 * call,
      "gen_ai.usage.cache_read.input_tokens": call === 0 ? 0 : 4500 + 500 * call,
      "gen_ai.usage.output_tokens": 100,
      ...exchange([said("system", systemPrompt(script, call)), ...history], reply),
    };
    const tool = {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "read_file",
      "gen_ai.tool.call.arguments": JSON.stringify({ path: `src/file${call}.ts` }),
      "gen_ai.tool.call.result": JSON.stringify({ text: result }),
    };
    history.push(said("assistant", reply), said("tool", result));
    return [
      { name: `chat ${MODEL}`, fromMs: at, toMs: at + 1500, attributes: chat },
      { name: "execute_tool read_file", fromMs: at + 1500, toMs: at + TURN_MS, attributes: tool },
    ];
  });
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": "coder",
    ...exchange([said("user", task)], "Fixed."),
  };
  const spans = spansOf(id, [
    ...steps,
    { name: "invoke_agent coder", fromMs: beganAt, toMs: beganAt + calls * TURN_MS, attributes },
  ]);
  return {
    requests: inBatches(spans, 2).map((batch) => new Uint8Array(ProtobufTraceSerializer.serializeRequest(batch) ?? [])),
    spans: spans.length,
    spansPerTrace: spans.length,
    traces: 1,
    lastTraceId: id,
    needle: needleOf(id),
  };
}

function uuidOf(name: string): string {
  return sha256(name).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

function langChainMessage(type: string, content: string, id: string): object {
  return { lc: 1, type: "constructor", id: ["langchain_core", "messages", type], kwargs: { content, id: uuidOf(id) } };
}

/**
 * The same agent as a LangGraph graph, as bodies for LangSmith's `/runs/batch`. Both nodes of a turn get the whole
 * state, and the model call its messages. A step's start and end go in separate requests, as those of a slow step do.
 */
export function langGraphLoad(seed: string, calls: number): Load {
  const script = scriptOf(seed, calls);
  const traceId = uuidOf(seed);
  const messages = [langChainMessage("HumanMessage", script.task, "task")];
  const requests: Load["requests"] = [];
  let ended: object[] = [];
  const send = (...post: object[]): void => {
    requests.push(new TextEncoder().encode(JSON.stringify({ post, patch: ended })));
    ended = [];
  };
  const idOf = (step: string): string => (step === "" ? traceId : uuidOf(seed + step));
  const start = (
    step: string,
    parent: string | null,
    name: string,
    type: string,
    ms: number,
    inputs: object,
  ): object => ({
    id: idOf(step),
    trace_id: traceId,
    parent_run_id: parent === null ? undefined : idOf(parent),
    name,
    run_type: type,
    start_time: script.beganAt + ms,
    extra: { metadata: type === "llm" ? { ls_model_name: MODEL, ls_provider: "anthropic" } : {} },
    inputs,
  });
  const end = (step: string, ms: number, outputs: object): number =>
    ended.push({ id: idOf(step), trace_id: traceId, end_time: script.beganAt + ms, outputs });

  send(start("", null, "coder", "chain", 0, { messages }));
  for (const [call, { reply, result }] of script.turns.entries()) {
    const at = call * TURN_MS;
    const system = langChainMessage("SystemMessage", systemPrompt(script, call), "system");
    send(
      start(`agent${call}`, "", "agent", "chain", at, { messages }),
      start(`chat${call}`, `agent${call}`, "ChatAnthropic", "llm", at, { messages: [[system, ...messages]] }),
    );
    const message = langChainMessage("AIMessage", reply, `reply${call}`);
    messages.push(message);
    end(`chat${call}`, at + 1500, { generations: [[{ text: reply, message }]] });
    end(`agent${call}`, at + 1500, { messages: [message] });
    send(
      start(`tools${call}`, "", "tools", "chain", at + 1500, { messages }),
      start(`tool${call}`, `tools${call}`, "read_file", "tool", at + 1500, { path: `src/file${call}.ts` }),
    );
    const output = langChainMessage("ToolMessage", result, `result${call}`);
    messages.push(output);
    end(`tool${call}`, at + TURN_MS, { output });
    end(`tools${call}`, at + TURN_MS, { messages: [output] });
  }
  end("", calls * TURN_MS, { messages });
  send();
  const spans = 4 * calls + 1;
  return { requests, spans, spansPerTrace: spans, traces: 1, lastTraceId: traceId, needle: needleOf(script.id) };
}
