import { wordOf } from "../../fields";
import type { Convention } from "./convention";
import { genAiCallOf } from "./gen-ai";
import { genAiUsageOf } from "./gen-ai-usage";

/** Ax uses the program's own tracer, so only its keys tell. It puts a call's counts in an event. */
export const readAx: Convention = ({ attributes, events }, library) => {
  if (attributes.has("tool.mode") && attributes.has("function.id")) {
    return { kind: "tool", tool: wordOf(attributes.get("tool.name")) };
  }
  if (!attributes.has("gen_ai.request.llm_is_streaming")) return undefined;
  const counts = events.findLast(({ name }) => name === "gen_ai.usage")?.attributes;
  if (counts === undefined || attributes.get("gen_ai.operation.name") !== "chat") return undefined;

  const total = Number(counts.get("gen_ai.usage.total_tokens"));
  const call = genAiCallOf(attributes, library, "model");
  const usage = genAiUsageOf(counts, library, call.model);
  // Cached tokens are in its total alone.
  return { ...call, usage, omitsCache: total > (usage?.input ?? 0) + (usage?.output ?? 0) };
};
