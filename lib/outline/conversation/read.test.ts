import fc from "fast-check";
import { expect, test } from "vitest";
import { conversationOf, documentsOf } from "./read";

const text = (role, words) => ({ role, parts: [{ type: "text", text: words }] });
const call = { type: "tool_call", id: "c1", name: "weather", args: { city: "Oslo" } };
const result = { type: "tool_result", id: "c1", result: "rain", isError: false };
const langChain = (name, kwargs) => ({ lc: 1, type: "constructor", id: ["langchain_core", "messages", name], kwargs });

test.each(
  Object.entries({
    OpenAI: [
      { role: "developer", content: "Be brief" },
      { role: "user", content: [{ type: "text", text: "Weather?" }] },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "c1", type: "function", function: { name: "weather", arguments: '{"city":"Oslo"}' } }],
      },
      { role: "tool", tool_call_id: "c1", content: "rain" },
    ],
    "OpenAI Responses": {
      instructions: "Be brief",
      input: [
        { role: "user", content: [{ type: "input_text", text: "Weather?" }] },
        { type: "function_call", id: "fc_9", call_id: "c1", name: "weather", arguments: '{"city":"Oslo"}' },
        { type: "function_call_output", call_id: "c1", output: "rain" },
      ],
    },
    Anthropic: {
      system: "Be brief",
      messages: [
        { role: "user", content: "Weather?" },
        { role: "assistant", content: [{ type: "tool_use", id: "c1", name: "weather", input: { city: "Oslo" } }] },
        { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", content: "rain" }] },
      ],
    },
    PydanticAI: [
      { kind: "request", instructions: "Be brief", parts: [{ part_kind: "user-prompt", content: "Weather?" }] },
      {
        kind: "response",
        parts: [{ part_kind: "tool-call", tool_name: "weather", tool_call_id: "c1", args: { city: "Oslo" } }],
      },
      { kind: "request", parts: [{ part_kind: "tool-return", tool_call_id: "c1", content: "rain" }] },
    ],
    OpenTelemetry: [
      { role: "system", parts: [{ type: "text", content: "Be brief" }] },
      { role: "user", parts: [{ type: "text", content: "Weather?" }] },
      { role: "assistant", parts: [{ type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } }] },
      { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "rain" }] },
    ],
    "AI SDK": [
      { role: "system", content: "Be brief" },
      { role: "user", content: "Weather?" },
      {
        role: "assistant",
        content: [{ type: "tool-call", toolCallId: "c1", toolName: "weather", input: { city: "Oslo" } }],
      },
      { role: "tool", content: [{ type: "tool-result", toolCallId: "c1", output: { type: "text", value: "rain" } }] },
    ],
    LangChain: [
      ["system", "Be brief"],
      { type: "human", content: "Weather?" },
      langChain("AIMessageChunk", { content: "", tool_calls: [{ id: "c1", name: "weather", args: { city: "Oslo" } }] }),
      langChain("ToolMessage", { content: "rain", tool_call_id: "c1", id: "m4" }),
    ],
  }),
)("a request in the style of %s reads as the same conversation", (_style, request) => {
  expect(conversationOf({ request, response: "Rain." })).toMatchObject({
    request: [
      text("system", "Be brief"),
      text("user", "Weather?"),
      { role: "assistant", parts: [call] },
      { role: "tool", parts: [result] },
    ],
    response: [text("assistant", "Rain.")],
  });
});

test("reasoning is kept apart from the answer", () => {
  const parts = [
    { part_kind: "thinking", content: "Hm" },
    { part_kind: "text", content: "Yes" },
  ];
  expect(conversationOf({ response: [{ kind: "response", parts }] }).response[0].parts).toEqual([
    { type: "reasoning", text: "Hm" },
    { type: "text", text: "Yes" },
  ]);
});

test("a broken stream gives the text that had arrived", () => {
  expect(conversationOf({ partial_response: "Ra" }).response).toEqual([text("assistant", "Ra")]);
});

test.each([
  [{ type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } }, "image/png", "AAAA", null],
  [{ type: "image", source: { type: "base64", media_type: "image/gif", data: "AAAA" } }, "image/gif", "AAAA", null],
  [{ type: "input_audio", input_audio: { format: "wav", data: "AAAA" } }, "audio/wav", "AAAA", null],
  [{ type: "blob", modality: "image", mime_type: "image/webp", content: "AAAA" }, "image/webp", "AAAA", null],
  [{ type: "image", image: "https://example.com/a.png" }, "image", null, "https://example.com/a.png"],
])("media is never read as text: %j", (part, mediaType, base64, url) => {
  const { request } = conversationOf({ request: [{ role: "user", content: [part] }] });
  expect(request[0].parts).toEqual([{ type: "media", mediaType, base64, url, name: null }]);
});

test("a block of an unknown kind is kept", () => {
  const block = { type: "hologram", depth: 3 };
  const { request } = conversationOf({ request: [{ role: "user", content: [block] }] });
  expect(request[0].parts).toEqual([{ type: "other", value: block }]);
});

test.each([{ args: {}, result: "rain" }, ["a", "b"], "words", undefined])("%j is no conversation", (payload) => {
  expect(conversationOf(payload)).toEqual({ request: [], response: [] });
});

test("retrieved documents are found, and other lists are not taken for them", () => {
  const found = { pageContent: "Open at nine", metadata: { source: "handbook" } };
  const expected = [{ type: "document", text: "Open at nine", title: "handbook" }];
  expect(documentsOf({ output: { documents: [found] } })).toMatchObject(expected);
  expect(documentsOf({ output: [found] })).toMatchObject(expected);
  expect(documentsOf({ output: ["a", { content: "b" }] })).toEqual([]);
});

test("no payload makes the readers throw", () => {
  const key = fc.constantFrom("request", "response", "role", "content", "parts", "type", "kind", "output", "choices");
  const word = fc.constantFrom("user", "tool", "image", "document", "tool_use", "request", "constructor", null, 1);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 5 }, word, fc.array(tie("value"), { maxLength: 3 }), fc.dictionary(key, tie("value"))),
  }));
  fc.assert(
    fc.property(
      value,
      (payload) => Array.isArray(conversationOf(payload).request) && Array.isArray(documentsOf(payload)),
    ),
    { seed: 1, numRuns: 500 },
  );
});

test.each([{}, { role: "assistant" }, { type: "completion" }, { output: { city: "Oslo" } }, { tool_calls: [] }])(
  "a reply's words are read from `text` beside %j",
  (others) => {
    expect(conversationOf({ response: { text: "Rain", ...others } }).response).toEqual([text("assistant", "Rain")]);
  },
);

test("a reply with no text has the calls beside it", () => {
  const toolCalls = [{ toolCallId: "c1", toolName: "weather", input: { city: "Oslo" } }];
  expect(conversationOf({ response: { text: "", toolCalls } }).response).toEqual([
    { role: "assistant", parts: [call] },
  ]);
});
