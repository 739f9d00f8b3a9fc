import { tryParseJson } from "../../../json/parse";
import { asObject } from "../../../json/value";
import type { SourceStepKind } from "../../fact";
import { wordOf } from "../../fields";
import { bodiesOf } from "../../langchain/run";
import { mergedCall } from "../../reply";
import { dollarsOf, usageOf } from "../../usage";
import type { Convention } from "./convention";

const KINDS = new Map<string | undefined, SourceStepKind>([
  ["CHAT_MODEL", "model"],
  ["LLM", "model"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["RETRIEVER", "retriever"],
  ["AGENT", "agent"],
  ["UNKNOWN", "span"],
]);

export const readMlflow: Convention = ({ attributes, name: spanName }) => {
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
  const isCall = kind === "model" || kind === "embedding";
  const model = isCall || attributes.has("mlflow.chat.tokenUsage") ? attributes.word("mlflow.llm.model") : undefined;
  const counted = usageOf(attributes.take("mlflow.chat.tokenUsage"), model);
  const declared = {
    model,
    provider: attributes.word("mlflow.llm.provider"),
    // The provider's own reply has the fuller counts, and shows whether they include the cache.
    usage: bodies.usage ?? counted,
    cost: dollarsOf(asObject(attributes.get("mlflow.llm.cost")).total_cost),
  };
  return {
    ...bodies,
    ...mergedCall(declared, bodies),
    kind,
    agent: kind === "agent" ? wordOf(spanName) : undefined,
    tool: wordOf(spanName),
  };
};
