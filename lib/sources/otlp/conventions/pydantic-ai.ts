import type { Details } from "../../fact";
import type { Attributes } from "../attributes";
import { genAiToolOf } from "./gen-ai";

/** PydanticAI's agent spans, and its earlier tool spans. Its model calls follow the GenAI conventions. */
export function readPydanticAi(attributes: Attributes, spanName: string): Details | undefined {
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
}
