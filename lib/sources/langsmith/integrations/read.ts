import { asObject, type Json } from "../../../json/value";
import type { SourceStep } from "../../fact";
import { readWrappedAiSdk } from "./ai-sdk";
import { readClaudeAgentSdk } from "./claude-agent-sdk";
import type { Integration } from "./integration";
import { readAgentsProcessor } from "./openai-agents";

const INTEGRATIONS = new Map<Json | undefined, Integration>([
  ["vercel-ai-sdk", readWrappedAiSdk],
  ["openai-agents-sdk", readAgentsProcessor],
  ["claude-agent-sdk-js", readClaudeAgentSdk],
]);

export function withIntegration(step: SourceStep, extra: Json | undefined): SourceStep {
  const metadata = asObject(asObject(extra).metadata);
  const read = INTEGRATIONS.get(metadata.ls_integration);
  return read === undefined ? step : Object.assign(step, read(step, metadata, asObject(extra)));
}
