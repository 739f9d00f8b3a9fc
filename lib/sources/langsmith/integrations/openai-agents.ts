import { literalOf } from "../../../json/python-repr";
import { STREAM_STOPPED } from "../../../evidence/error";
import { asObject, type Json } from "../../../json/value";
import type { Client } from "../../../levels/client-names";
import type { SourceStep } from "../../fact";
import { isEmpty, wordOf } from "../../fields";
import { errorOfDetails, errorOfTool, HANDLED_IN_JS } from "../../openai-agents";
import type { Integration } from "./integration";

const CLIENTS = new Map<Json | undefined, Client>([
  ["langsmith-js", "openai-agents-js"],
  ["langsmith-py", "openai-agents-python"],
]);

/** Python prints the SDK's record of an error. */
function errorIn(printed: string | undefined): string | undefined {
  if (!printed?.startsWith("{'message': ")) return printed;
  const { message, data } = asObject(literalOf(printed));
  return typeof message === "string" ? (errorOfDetails(message, data) ?? message) : printed;
}

function isUnanswered({ input, output, usage, endedAt }: Readonly<SourceStep>): boolean {
  return endedAt !== undefined && !isEmpty(input) && isEmpty(output) && usage === undefined;
}

/** `OpenAIAgentsTracingProcessor`, whose step for a whole workflow ends well whatever was thrown, or never ends. */
export const readAgentsProcessor: Integration = (step, metadata, extra) => {
  const { kind, name } = step;
  const client = CLIENTS.get(asObject(extra.runtime).sdk);
  if (step.isRoot === true) {
    return { client, hidesFailure: true, agent: name === "Agent workflow" ? undefined : step.agent };
  }

  const error = errorIn(step.error);
  // The model is told of a failure in an agent that it called as a tool.
  const fatal = metadata.ls_agent_type !== "subagent";
  if (kind === "model") {
    return {
      error: error ?? (client === "openai-agents-js" && isUnanswered(step) ? STREAM_STOPPED : undefined),
      fatal,
      mayBeAside: true,
      name: name?.replace(/^Span /, ""),
      // The rest of a reply of the Responses API is put among the metadata.
      serviceTier: step.serviceTier ?? wordOf(metadata.service_tier),
      finishReason: step.finishReason ?? wordOf(asObject(metadata.incomplete_details).reason),
    };
  }
  // A guardrail is sent as a tool with no bodies. A traced function inside it can look the same, so the name is not declared.
  if (kind === "tool" && "triggered" in metadata && isEmpty(step.input) && isEmpty(step.output)) {
    const tripped = metadata.triggered === true ? `Guardrail tripwire triggered: ${name ?? ""}` : undefined;
    return { kind: "chain", error: error ?? tripped, fatal };
  }
  // The model is told of any other error in a tool.
  if (kind === "tool") return { error: error && errorOfTool(error), fatal: fatal && error === "Error running tool" };
  if (kind !== "chain") return { error };
  if ("handoffs" in asObject(extra.invocation_params)) {
    const isHandled = client === "openai-agents-js" && HANDLED_IN_JS.test(error ?? "");
    return { kind: "agent", agent: name, declared: true, error, fatal: fatal && !isHandled };
  }
  // The name of any span that the processor does not know, such as a turn's.
  return { error, kind: name === "Span" ? "plumbing" : kind };
};
