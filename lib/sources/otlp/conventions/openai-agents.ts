import { STREAM_STOPPED } from "../../../evidence/error";
import { tryParseJson } from "../../../json/parse";
import { literalOf } from "../../../json/python-repr";
import { asString } from "../../../json/value";
import { errorOfDetails, errorOfTool, HANDLED_IN_JS, PASSED_THROUGH } from "../../openai-agents";
import { IS_REMOTE, SAYS_IF_REMOTE } from "../wire";
import type { Convention } from "./convention";
import { readOpenInference } from "./open-inference";

const LIBRARY = /^(?:openinference\.instrumentation\.|@arizeai\/openinference-instrumentation-)openai[-_]agents$/;
const AWAITS_APPROVAL = /^FunctionToolResult\([^]*\brun_item=ToolApprovalItem\(/;
const UNANSWERED = "The model call got no reply. Its client did not report the error.";

/** A failure's details are printed after what the SDK was doing. */
function errorIn(message: string): string {
  const at = message.indexOf(": {");
  if (at === -1) return message;
  const printed = message.slice(at + ": ".length);
  return errorOfDetails(message.slice(0, at), tryParseJson(printed) ?? literalOf(printed)) ?? message;
}

/** OpenAI's Agents SDK through OpenInference, whose span for a whole workflow ends well whatever was thrown. */
export const readOpenAiAgents: Convention = (span, library) => {
  if (!LIBRARY.test(library)) return undefined;
  const isAgent = span.attributes.has("graph.node.id");
  const reading = readOpenInference(span, library);
  if (reading === undefined) return undefined;

  const { kind, input, output, usage } = reading;
  const isJs = library.startsWith("@arizeai/");
  const isWorkflow = kind === "agent" && !isAgent;
  const isHandled = isJs && HANDLED_IN_JS.test(span.statusMessage);
  // With no task's span between them, the workflow's is given its agent's error.
  if (isHandled && isWorkflow) Object.assign(span, { failed: false, events: [] });
  // A call of Chat Completions that has its request and nothing else threw in Python, and was stopped in JavaScript.
  if (!span.failed && kind === "model" && input !== undefined && output === undefined && usage === undefined) {
    return { ...reading, error: isJs ? STREAM_STOPPED : UNANSWERED, fatal: true };
  }
  if (span.failed) {
    const isWholeRun = kind === "chain" && span.name !== "turn" && span.statusMessage.startsWith(PASSED_THROUGH);
    // In JavaScript the workflow's span is never sent if the run throws, which leaves the one below it on top.
    if (isWholeRun) span.flags |= SAYS_IF_REMOTE | IS_REMOTE;
    // The model is told of any other error in a tool.
    const endsRun = span.statusMessage.startsWith("Error running tool: ");
    span.statusMessage = errorIn(span.statusMessage);
    if (kind === "tool") span.statusMessage = errorOfTool(span.statusMessage);
    return { ...reading, fatal: (kind === "agent" && !isHandled) || kind === "model" || endsRun };
  }
  if (kind === "tool" && AWAITS_APPROVAL.test(asString(output) ?? "")) {
    return { ...reading, output: undefined, deferred: true };
  }
  return { ...reading, hidesFailure: isWorkflow, mayBeAside: kind === "model" };
};
