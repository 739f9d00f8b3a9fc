import { tryParseJson } from "../../../json/parse";
import type { Details, StepKind } from "../../fact";
import { wordOf } from "../../fields";
import { bodiesOf } from "../../langchain/run";
import { usageOf } from "../../usage";
import type { Attributes } from "../attributes";

const KINDS = new Map<string | undefined, StepKind>([
  ["CHAT_MODEL", "model"],
  ["LLM", "model"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["RETRIEVER", "retriever"],
  ["AGENT", "agent"],
  ["UNKNOWN", "span"],
]);

export function readMlflow(attributes: Attributes, spanName: string): Details | undefined {
  if (!attributes.has("mlflow.spanType")) return undefined;
  // Every value is JSON text, even a single word.
  for (const [key, value] of attributes) {
    if (typeof value === "string") attributes.set(key, tryParseJson(value) ?? value);
  }

  const kind = KINDS.get(attributes.word("mlflow.spanType")) ?? "chain";
  const { rest, ...bodies } = bodiesOf(
    kind,
    attributes.take("mlflow.spanInputs"),
    attributes.take("mlflow.spanOutputs"),
  );
  for (const [key, value] of Object.entries(rest ?? {})) attributes.set(key, value);
  const counted = kind === "model" || kind === "embedding" ? attributes.take("mlflow.chat.tokenUsage") : undefined;
  return {
    ...bodies,
    kind,
    agent: kind === "agent" ? wordOf(spanName) : undefined,
    tool: wordOf(spanName),
    model: attributes.word("mlflow.llm.model") ?? bodies.model,
    provider: attributes.word("mlflow.llm.provider") ?? bodies.provider,
    // The provider's own reply has the fuller counts, and shows whether they include the cache.
    usage: bodies.usage ?? usageOf(counted),
  };
}
