import { labelTextOf } from "../../fields";
import type { UsageSpelling } from "../../usage";
import { takeUsage, type Convention } from "./convention";

const TURN = "codex.turn.token_usage.";

const USAGE: UsageSpelling = {
  input: [`${TURN}input_tokens`],
  output: [`${TURN}output_tokens`],
  total: [`${TURN}total_tokens`],
  cacheRead: [`${TURN}cached_input_tokens`],
  cacheWrite: [`${TURN}cache_write_input_tokens`],
  reasoning: [`${TURN}reasoning_output_tokens`],
};

/** A turn of Codex. Its calls have the GenAI counts but no model, which they take from here. */
export const readCodex: Convention = ({ attributes, name }) => {
  if (name !== "session_task.turn" && !attributes.has(`${TURN}input_tokens`)) return undefined;
  const model = attributes.word("model");
  // On its other spans, as in OpenTelemetry at large, `thread.id` is the operating system's.
  const context = { thread_id: labelTextOf(attributes.take("thread.id")) };
  return { kind: "agent", model, usage: takeUsage(attributes, USAGE, model), context };
};
