// What some clients are known to leave unsaid. Their spans look like those of a run that went well.
import { asObject, asString, type Json } from "../json/value";
import { CLIENT_NAMES, type Client } from "../levels/client-names";
import type { ShownEvent } from "../levels/shown-event";

export interface ClientHabits {
  /** Absent where its reader marks single steps, which then say nothing of how the run went. */
  library?: RegExp;
  /** Its spans end well after a throw in the program's own `code`, or in `anything`, model calls included. */
  hidesThrows?: "code" | "anything";
  /**
   * Its outermost span is a workflow's. That has no bodies of its own, only at times a copy of some model call's. An
   * agent inside another, with no tool between them, is a guardrail's. A run ends on a tool only to return its result.
   */
  hasWorkflows?: true;
  /** A tool that was asked for and did not run is `surely` or `perhaps` waiting for approval. */
  skipsToPause?: "surely" | "perhaps";
  /** It may send each trace in LangSmith's own protocol too. */
  mayEcho?: true;
  /** It goes on from a pause in the same trace. */
  resumesInPlace?: true;
}

const CLIENTS: Readonly<Record<Client, ClientHabits>> = {
  "openai-agents-python": {
    library: /^openinference\.instrumentation\.openai_agents$/,
    hidesThrows: "code",
    skipsToPause: "perhaps",
    hasWorkflows: true,
  },
  "openai-agents-js": {
    library: /^@arizeai\/openinference-instrumentation-openai-agents$/,
    hasWorkflows: true,
    skipsToPause: "surely",
  },
  "google-adk": { library: /^gcp\.vertex\.agent$/, hidesThrows: "anything", skipsToPause: "perhaps" },
  "ai-sdk": { library: /^ai$/, skipsToPause: "perhaps" },
  mastra: { library: /^@mastra\/otel-exporter$/, resumesInPlace: true },
  "langsmith-otel": { library: /^langsmith$/, mayEcho: true },
  "claude-code": { library: /^com\.anthropic\.claude_code\.tracing$/, hidesThrows: "anything" },
  // Each of its programs names the library after itself.
  codex: { library: /^codex[-_ ](?:exec|cli|tui|app|mcp|sdk|vscode|desktop)/i, hidesThrows: "anything" },
  litellm: {},
  "openinference-vercel": {},
};

export function habitsOf(client: Client | undefined): Partial<ClientHabits> {
  return client === undefined ? {} : CLIENTS[client];
}

export function clientOfLibrary(library: string, language: Json | undefined): Client | undefined {
  const client = CLIENT_NAMES.find((name) => CLIENTS[name].library?.test(library));
  // Google's kits share a name, and only JavaScript's loses errors. It does not say its language.
  return client === "google-adk" && (language ?? "nodejs") !== "nodejs" ? undefined : client;
}

/**
 * LiteLLM reports a call on the span that it was made in, over any earlier one, and adds a `copy` of the request and
 * reply below it. That span is either its own for this one call, or the program's and then `overwritten`.
 */
export function liteLlmRoleOf({ data }: Pick<ShownEvent, "data">): "copy" | "overwritten" | null {
  const { client, kind } = asObject(data.runglass);
  if (client !== "litellm") return null;
  return kind === "model" || kind === "embedding" ? "copy" : "overwritten";
}

/** A root that OpenInference's processor may have failed, with the words of the first error below it. */
export function mayBorrowFailure({ data }: Pick<ShownEvent, "data">): boolean {
  return asObject(data.runglass).client === "openinference-vercel";
}

/** Earlier releases kept only the library, in the payload of a root. */
export function clientIn({ data }: Pick<ShownEvent, "data">, payload: Json | undefined): Client | undefined {
  const { client } = asObject(data.runglass);
  if (client !== undefined) return CLIENT_NAMES.find((name) => name === client && CLIENTS[name].library);
  const { library, resource } = asObject(payload);
  const name = asString(library);
  return name === null ? undefined : clientOfLibrary(name, asObject(resource)["telemetry.sdk.language"]);
}
