import type { Span } from "../wire";
import { readAiSdk, readAiSdk7 } from "./ai-sdk";
import { aiSdkOutcomeOf } from "./ai-sdk-outcome";
import { readAx } from "./ax";
import { readClaudeCode } from "./claude-code";
import { readCodex } from "./codex";
import type { Convention, Reading } from "./convention";
import { readEffect } from "./effect";
import { readGenAi } from "./gen-ai";
import { readGenkit } from "./genkit";
import { readGoogleAdk } from "./google-adk";
import { readLangfuse } from "./langfuse";
import { readLangSmith } from "./langsmith";
import { readLiteLlm } from "./lite-llm";
import { readLlamaIndex } from "./llama-index";
import { readMastra } from "./mastra";
import { takeMessageEvents } from "./message-events";
import { readMlflow } from "./mlflow";
import { readOpenInference } from "./open-inference";
import { readOpenInferenceVercel } from "./open-inference-vercel";
import { readOpenLit } from "./open-lit";
import { isInsideWorkflow, readOpenLlmetry } from "./open-llmetry";
import { readOpenAiAgents } from "./openai-agents";
import { readPydanticAi } from "./pydantic-ai";
import { readSentry } from "./sentry";
import { readSpringAi } from "./spring-ai";
import { readStrands } from "./strands";
import { readTanStack } from "./tan-stack";
import { readVoltAgent } from "./volt-agent";

// The first that knows a span reads it. Most libraries also set some GenAI attributes, so those come last.
const CONVENTIONS: readonly Convention[] = [
  readEffect,
  readAiSdk,
  readOpenAiAgents,
  readLlamaIndex,
  readOpenInferenceVercel,
  readOpenInference,
  readMlflow,
  readLangSmith,
  readGoogleAdk,
  readClaudeCode,
  readCodex,
  readSpringAi,
  readMastra,
  readGenkit,
  readVoltAgent,
  readLiteLlm,
  readOpenLlmetry,
  readPydanticAi,
  readStrands,
  readOpenLit,
  readSentry,
  readAx,
  readTanStack,
  readAiSdk7,
  readGenAi,
];

/** Takes from a span's attributes and events what its convention understands. One of no convention is a bare `span`. */
export function readSpan(span: Span, library: string): Reading {
  const hasLocalParent = isInsideWorkflow(span.attributes);
  const outcome = aiSdkOutcomeOf(span, library);
  let reading: Reading | undefined;
  for (const read of CONVENTIONS) if ((reading = read(span, library))) break;
  reading = readLangfuse(span, reading);
  reading = reading === undefined ? { kind: "span" } : takeMessageEvents(span, reading);
  if (outcome !== undefined) Object.assign(reading, outcome);
  return hasLocalParent ? { ...reading, hasLocalParent } : reading;
}
