import { asArray, asObject } from "../../../json/value";
import type { Details } from "../../fact";
import type { Attributes } from "../attributes";
import type { Convention } from "./convention";
import { genAiCallOf, genAiToolOf } from "./gen-ai";

/** Before 1.0, a call's messages and its reply were one list. */
function earlyCallOf(attributes: Attributes, library: string): Details {
  const events = asArray(attributes.json("events")).map(asObject);
  return {
    ...genAiCallOf(attributes, library, "model"),
    input: events.filter((event) => "role" in event),
    output: events.flatMap(({ message }) => message ?? []),
  };
}

/** PydanticAI's agent spans, and its earlier tool and model spans. The later ones follow the GenAI conventions. */
export const readPydanticAi: Convention = ({ attributes, name: spanName }, library) => {
  if (attributes.has("events") && attributes.has("model_request_parameters")) return earlyCallOf(attributes, library);
  if (attributes.has("tool_arguments") || attributes.has("tool_response")) {
    const tool = genAiToolOf(attributes, spanName);
    return { ...tool, input: attributes.json("tool_arguments"), output: attributes.json("tool_response") };
  }
  if (spanName !== "agent run" && !attributes.has("pydantic_ai.all_messages")) return undefined;
  return {
    kind: "agent",
    agent: attributes.word("gen_ai.agent.name", "agent_name"),
    input: attributes.json("pydantic_ai.all_messages", "all_messages_events"),
    output: attributes.json("final_result"),
  };
};
