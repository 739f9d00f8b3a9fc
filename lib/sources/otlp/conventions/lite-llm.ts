import { literalOf } from "../../../json/python-repr";
import { asArray, asObject, asString, type Json } from "../../../json/value";
import { responseOf } from "../../../outline/conversation/read";
import { labelTextOf } from "../../fields";
import { storedResponseOf } from "../../response";
import { fullestOf, usageOf } from "../../usage";
import type { Attributes } from "../attributes";
import type { Convention, Reading } from "./convention";
import { genAiCallOf } from "./gen-ai";

const printed = (value: Json | undefined): Json | undefined => literalOf(asString(value) ?? "");

/** The tools that a reply calls are not in its message. They are numbered, as if each were a reply of its own. */
function withToolCalls(attributes: Attributes, output: Json | undefined): Json | undefined {
  const [first, ...others] = asArray(output);
  const message = asObject(first);
  // On a span that several calls wrote to, they may be left over from an earlier one.
  if (message.finish_reason !== "tool_calls") return output;
  const calls = asArray(attributes.tree("gen_ai.completion.")).flatMap((item) => asObject(item).function_call ?? []);
  return [{ ...message, tool_calls: message.tool_calls ?? calls }, ...others];
}

/** The provider's request and reply again, as Python prints them. Only here is a reply of the Responses API. */
function rawCopyOf(attributes: Attributes): Reading {
  const key = [...attributes.keys()].find((name) => /^llm\.\w+\.output$/.test(name));
  const reply = responseOf(printed(attributes.get(key ?? "")));
  return { kind: "plumbing", parentPayload: reply.length === 0 ? undefined : { response: storedResponseOf(reply) } };
}

/** LiteLLM's `otel` callback. Inside a span of the program's own, it writes on that one by default. */
export const readLiteLlm: Convention = ({ attributes, name }, library) => {
  if (library === "litellm" && name === "raw_gen_ai_request") return rawCopyOf(attributes);
  if (!attributes.has("metadata.usage_object") || attributes.has("gen_ai.prompt.0.content")) return undefined;
  const requestType = attributes.word("llm.request.type");
  if (requestType === undefined) return undefined;

  const call = genAiCallOf(attributes, library, requestType.includes("embedding") ? "embedding" : "model");
  const whole = usageOf(printed(attributes.get("metadata.usage_object")), call.model);
  return {
    ...call,
    // Only the whole object has cached and reasoning tokens. It is all zeros for a call with no counts.
    usage: call.usage && fullestOf(call.usage, whole),
    output: withToolCalls(attributes, call.output) ?? attributes.tree("gen_ai.completion."),
    context: { user: labelTextOf(attributes.take("llm.user")) },
  };
};
