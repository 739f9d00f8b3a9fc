import { asObject, asString, type Json } from "../../../json/value";
import { wordOf } from "../../fields";
import type { Convention, Reading } from "./convention";
import { readOpenInference } from "./open-inference";

const LIBRARY = "openinference.instrumentation.llama_index";
const AGENT_STEP = /^(?:BaseWorkflowAgent|AgentWorkflow)\.(\w+)$/;

/** An agent that was given no name is called "Agent". */
function agentIn(event: Json | undefined): string | undefined {
  const name = wordOf(asObject(event).current_agent_name);
  return name === "Agent" ? undefined : name;
}

function toolOf({ input, output }: Reading): Partial<Reading> {
  const { kwargs, ...others } = asObject(input);
  const { ctx: _context, ...args } = asObject(kwargs);
  const isByName = kwargs !== undefined && Object.keys(others).length === 0;
  return { input: isByName ? args : input, output: asObject(output).raw_output ?? output };
}

function detailsOf(name: string, reading: Reading): Partial<Reading> {
  if (reading.kind === "tool") return toolOf(reading);
  // It has a model's kind, since a model's stream runs through it.
  if (name.endsWith("write_response_to_history")) return { kind: "plumbing" };
  if (asString(asObject(reading.input).start_event)?.startsWith("AgentWorkflowStartEvent(")) return { kind: "agent" };

  const step = AGENT_STEP.exec(name)?.[1];
  if (step === undefined || step === "run_agent_step") return {};
  if (step !== "init_run") return { kind: "plumbing" };
  // The agent's own span is given only the workflow's state. Its first step returns the messages that it begins with.
  const { input } = asObject(reading.output);
  return { kind: "plumbing", agent: agentIn(reading.output), relays: true, input };
}

/** LlamaIndex for Python, under OpenInference. */
export const readLlamaIndex: Convention = (span, library) => {
  const reading = library === LIBRARY ? readOpenInference(span, library) : undefined;
  return reading && Object.assign(reading, detailsOf(span.name, reading));
};
