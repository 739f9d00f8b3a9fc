import { asObject, asString } from "../../../json/value";
import type { Convention } from "./convention";
import { readGenAi } from "./gen-ai";

const PLUMBING = new Set(["model_chunk", "processor_run", "generic", "workflow_conditional_eval"]);

/** Mastra follows the GenAI conventions for calls and tools, and has keys of its own for every other step's bodies. */
export const readMastra: Convention = (span, library) => {
  const { attributes } = span;
  const type = attributes.word("mastra.span.type");
  if (type === undefined) return undefined;

  const [input, output] = [attributes.json(`mastra.${type}.input`), attributes.json(`mastra.${type}.output`)];
  const reading = readGenAi(span, library) ?? { kind: "chain" };
  const { text, object } = asObject(type === "agent_run" ? output : undefined);
  if (input !== undefined && reading.input !== undefined) attributes.set("gen_ai.system_instructions", reading.input);
  return {
    ...reading,
    // A failed guardrail is no plumbing.
    kind: PLUMBING.has(type) && !span.failed ? "plumbing" : reading.kind,
    input: input ?? reading.input,
    output: object ?? (asString(text) || (output ?? reading.output)),
  };
};
