import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface ChatRequest {
  model: string;
  stream?: boolean;
  messages: { role: string; content: unknown }[];
  tools?: { function: { name: string } }[];
}

export interface ScriptedReply {
  text?: string;
  toolCalls?: { name: string; args: object }[];
  usage?: { input: number; output: number; cached?: number };
  finishReason?: string;
  /** Answers with this HTTP error instead. */
  failure?: { status: number; message: string };
  /** Awaited before each streamed word, so that a test can hold a stream open or pace it. */
  beforePiece?: (index: number) => Promise<unknown>;
}

export type Script = (request: ChatRequest) => ScriptedReply | Promise<ScriptedReply>;

export interface ScriptedModel {
  /** For `OPENAI_BASE_URL`. It serves Chat Completions, streamed or not, and Anthropic's Messages whole. */
  url: string;
  requests: ChatRequest[];
  stop(): Promise<void>;
}

export const SCRIPTED_ANSWER = "It is 19 C with light rain in Lisbon.";
/** The totals of the two calls that `callToolThenAnswer` makes an agent go through. */
export const SCRIPTED_TOTALS = { input_tokens: 300, output_tokens: 32, cache_read_tokens: 64 };

/** Calls the first tool on offer with `{city: "Lisbon"}`, and answers once it has a result or if there is no tool. */
export const callToolThenAnswer: Script = ({ messages, tools = [] }) =>
  tools[0] === undefined || messages.at(-1)?.role === "tool"
    ? { text: SCRIPTED_ANSWER, usage: { input: 180, output: 20, cached: 64 } }
    : { toolCalls: [{ name: tools[0].function.name, args: { city: "Lisbon" } }], usage: { input: 120, output: 12 } };

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

async function send(response: ServerResponse, request: ChatRequest, reply: ScriptedReply, turn: number) {
  if (reply.failure) return sendJson(response, reply.failure.status, { error: { message: reply.failure.message } });

  const head = { id: `chatcmpl-${turn}`, created: Math.floor(Date.now() / 1000), model: request.model };
  const tool_calls = reply.toolCalls?.map(({ name, args }, index) => ({
    index,
    id: `call_${turn}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const finish_reason = reply.finishReason ?? (tool_calls ? "tool_calls" : "stop");
  const usage = reply.usage && {
    prompt_tokens: reply.usage.input,
    completion_tokens: reply.usage.output,
    total_tokens: reply.usage.input + reply.usage.output,
    prompt_tokens_details: { cached_tokens: reply.usage.cached ?? 0 },
  };
  if (!request.stream) {
    const choices = [
      { index: 0, finish_reason, message: { role: "assistant", content: reply.text ?? null, tool_calls } },
    ];
    return sendJson(response, 200, { ...head, object: "chat.completion", choices, usage });
  }

  const chunk = (fields: object) =>
    response.write(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...fields })}\n\n`);
  response.writeHead(200, { "content-type": "text/event-stream" });
  chunk({ choices: [{ index: 0, delta: { role: "assistant", content: "", tool_calls } }] });
  for (const [index, content] of (reply.text?.split(/(?= )/) ?? []).entries()) {
    await reply.beforePiece?.(index);
    chunk({ choices: [{ index: 0, delta: { content } }] });
  }
  chunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
  if (usage) chunk({ choices: [], usage });
  response.end("data: [DONE]\n\n");
}

interface AnthropicRequest extends Omit<ChatRequest, "tools"> {
  tools?: { name: string }[];
}

function fromAnthropic({ model, messages, tools }: AnthropicRequest): ChatRequest {
  const isResult = (content: unknown) => Array.isArray(content) && content[0]?.type === "tool_result";
  return {
    model,
    messages: messages.map(({ role, content }) => ({ role: isResult(content) ? "tool" : role, content })),
    tools: tools?.map(({ name }) => ({ function: { name } })),
  };
}

function sendMessage(response: ServerResponse, { model }: ChatRequest, reply: ScriptedReply, turn: number) {
  if (reply.failure) return sendJson(response, reply.failure.status, { error: { message: reply.failure.message } });
  const { input = 0, output = 0, cached = 0 } = reply.usage ?? {};
  const calls = reply.toolCalls?.map(({ name, args }, index) => ({
    type: "tool_use",
    id: `toolu_${turn}_${index}`,
    name,
    input: args,
  }));
  sendJson(response, 200, {
    id: `msg_${turn}`,
    type: "message",
    role: "assistant",
    model,
    content: calls ?? [{ type: "text", text: reply.text }],
    stop_reason: calls ? "tool_use" : "end_turn",
    usage: { input_tokens: input - cached, output_tokens: output, cache_read_input_tokens: cached },
  });
}

/** An OpenAI-compatible model on loopback, which says what the script tells it to. */
export async function startScriptedModel(script: Script = callToolThenAnswer): Promise<ScriptedModel> {
  const requests: ChatRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const isAnthropic = incoming.url?.startsWith("/v1/messages");
    if (incoming.url !== "/v1/chat/completions" && !isAnthropic) {
      return sendJson(response, 404, {
        error: { message: "The scripted model serves Chat Completions and Messages." },
      });
    }
    const body = await json(incoming);
    const request = isAnthropic ? fromAnthropic(body as AnthropicRequest) : (body as ChatRequest);
    const turn = requests.push(request);
    // A script or a `beforePiece` that throws breaks the connection, as a provider can.
    await Promise.resolve(request)
      .then(script)
      .then((reply) => (isAnthropic ? sendMessage : send)(response, request, reply, turn))
      .catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async stop() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
