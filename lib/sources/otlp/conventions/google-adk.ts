import { asObject, type Json } from "../../../json/value";
import { isEmpty, wordOf } from "../../fields";
import { callOfReply, mergedCall } from "../../reply";
import type { Attributes } from "../attributes";
import type { Convention } from "./convention";
import { genAiCallOf, genAiToolOf } from "./gen-ai";

const TOOL_SPAN = /^execute_tool ([^(].*)/;

/** What does not apply, or may not be captured, is written as `{}`. */
function bodyAt(attributes: Attributes, name: string): Json | undefined {
  const body = attributes.json(`gcp.vertex.agent.${name}`);
  return isEmpty(body) || body === "N/A" ? undefined : body;
}

/** The spans of Google's Agent Development Kit, which keep Gemini's own requests and replies. */
export const readGoogleAdk: Convention = ({ attributes, name }, library) => {
  // In JavaScript a tool's span gets its attributes once the tool has returned.
  const thrower =
    library === "gcp.vertex.agent" && isEmpty([...attributes.keys()]) ? TOOL_SPAN.exec(name)?.[1] : undefined;
  if (thrower !== undefined)
    return { kind: "tool", tool: thrower, error: "The tool threw. Its client did not report what." };
  const isTool = attributes.has("gcp.vertex.agent.tool_call_args");
  if (!isTool && !attributes.has("gcp.vertex.agent.llm_request")) return undefined;
  const [request, reply] = [bodyAt(attributes, "llm_request"), bodyAt(attributes, "llm_response")];

  if (isTool) {
    const tool = genAiToolOf(attributes, name);
    const [input, output] = [bodyAt(attributes, "tool_call_args"), bodyAt(attributes, "tool_response")];
    // After tools that ran side by side, one more span repeats all of their results.
    if (tool.tool === "(merged tools)") return { kind: "plumbing", output };
    // A tool that returns its error, and does not raise it, is marked by the error's type alone.
    return {
      ...tool,
      input: input ?? tool.input,
      output: output ?? tool.output,
      error: wordOf(attributes.get("error.type")),
    };
  }
  const call = genAiCallOf(attributes, library, "model");
  const replied = callOfReply(asObject(reply), call.model);
  return {
    ...call,
    // Its `gen_ai.system` names the kit, whoever serves the model.
    ...mergedCall({ ...call, provider: undefined, usage: replied.usage ?? call.usage }, replied),
    input: request ?? call.input,
    output: reply ?? call.output,
  };
};
