import {
  codexSettings,
  DOTNET,
  GOOGLE_ADK,
  langfuseVariables,
  langSmithVariables,
  LLAMAINDEX,
  mastraSettings,
  NODE_TRACING,
  NODE_TRACING_FILE,
  OPENAI_AGENTS_JS,
  OPENAI_JS,
  OPENAI_PYTHON,
  otlpVariables,
  PYDANTIC_AI,
  PYTHON_TRACER,
  runglassVariables,
  springSettings,
  STRANDS,
  TRACER,
  TRACER_INSTALL,
  withSettings,
  type Snippet,
} from "./snippets";

export interface Stack {
  /** For an outside client, also the name of its page under docs/connect. */
  id: string;
  label: string;
  protocol: string;
  /** What the tests send, in the words of the table in docs/connect.md. */
  checked: string;
  /** What a viewer sees while the agent is still running. */
  live: string;
  advice?: string;
  snippets(url: string, key: string): Snippet[];
}

export const KEY_PLACEHOLDER = "YOUR_INGEST_KEY";

const WHEN_STARTED = "Steps appear when they start, and each answer when its call ends.";
const WHEN_ENDED = "Each step appears once it has ended and the exporter has sent its batch.";

const HTTP_PROTOCOL = "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf";
const BEFORE_AGENTS = "Before the first agent runs";

export const STACKS: readonly [Stack, ...Stack[]] = [
  {
    id: "tracer-python",
    label: "Python tracer",
    protocol: "Runglass",
    checked: "the real client",
    live: "Steps appear when they start, and answers as they are typed.",
    advice: "The recommended route for LangGraph and LangChain in Python. It also traces plain functions.",
    snippets: (url, key) => [
      runglassVariables(url, key),
      { title: "Install it from a clone of Runglass", code: "pip install ./runglass/sdk/python" },
      { title: "Around each run", code: PYTHON_TRACER },
    ],
  },
  {
    id: "langgraph-python",
    label: "LangGraph, Python",
    protocol: "LangSmith",
    checked: "the real client",
    live: WHEN_STARTED,
    advice:
      "Works for LangChain too, with no change to your code. To watch answers being typed, use the Python tracer.",
    snippets: (url, key) => [langSmithVariables(url, key)],
  },
  {
    id: "langgraph-js",
    label: "LangGraph.js",
    protocol: "LangSmith",
    checked: "the real client",
    live: WHEN_STARTED,
    advice: "Works for LangChain.js too, with no change to your code. To watch answers being typed, use the tracer.",
    snippets: (url, key) => [langSmithVariables(url, key)],
  },
  {
    id: "ai-sdk",
    label: "Vercel AI SDK",
    protocol: "OpenTelemetry",
    checked: "the real client (6), captures (7)",
    live: WHEN_ENDED,
    advice:
      "For versions 5 and 6. With version 7, register @ai-sdk/otel in place of the option on each call, with usage and providerMetadata on for exact costs.",
    snippets: (url, key) => [
      otlpVariables(url, key),
      { title: NODE_TRACING_FILE, code: NODE_TRACING },
      {
        title: "In each call of generateText or streamText",
        code: `experimental_telemetry: { isEnabled: true, functionId: "my-agent" },`,
      },
    ],
  },
  {
    id: "pydantic-ai",
    label: "PydanticAI",
    protocol: "OpenTelemetry",
    checked: "made-up spans, after a real run",
    live: WHEN_ENDED,
    snippets: (url, key) => [otlpVariables(url, key), { title: BEFORE_AGENTS, code: PYDANTIC_AI }],
  },
  {
    id: "openai",
    label: "OpenAI SDK",
    protocol: "LangSmith",
    checked: "the real client",
    live: WHEN_STARTED,
    advice: "Install the langsmith package, and wrap your client. Calls inside a traceable function make one run.",
    snippets: (url, key) => [
      langSmithVariables(url, key),
      { title: "Python", code: OPENAI_PYTHON },
      { title: "JavaScript", code: OPENAI_JS },
    ],
  },
  {
    id: "openai-agents",
    label: "OpenAI Agents SDK",
    protocol: "OpenTelemetry",
    checked: "the real client (JavaScript)",
    live: WHEN_ENDED,
    advice: "Through OpenInference's instrumentation, which has a package for JavaScript and one for Python.",
    snippets: (url, key) => [
      otlpVariables(url, key),
      { title: NODE_TRACING_FILE, code: NODE_TRACING },
      { title: BEFORE_AGENTS, code: OPENAI_AGENTS_JS },
    ],
  },
  {
    id: "anthropic",
    label: "Anthropic SDK",
    protocol: "OpenTelemetry",
    checked: "the real client (JavaScript)",
    live: WHEN_ENDED,
    advice:
      "The SDK traces itself once the program has a tracer provider. Without the last variable it sends no messages.",
    snippets: (url, key) => [
      withSettings(otlpVariables(url, key), "ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content"),
      { title: NODE_TRACING_FILE, code: NODE_TRACING },
    ],
  },
  {
    id: "claude-code",
    label: "Claude Code",
    protocol: "OpenTelemetry",
    checked: "a capture",
    live: WHEN_ENDED,
    advice:
      "The same variables serve the Claude Agent SDK. Leave out the last line to send no prompts, replies or tool content.",
    snippets: (url, key) => [
      withSettings(
        otlpVariables(url, key),
        HTTP_PROTOCOL,
        "OTEL_TRACES_EXPORTER=otlp OTEL_LOGS_EXPORTER=otlp",
        "CLAUDE_CODE_ENABLE_TELEMETRY=1",
        "CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1",
        "OTEL_LOG_USER_PROMPTS=1 OTEL_LOG_TOOL_DETAILS=1 OTEL_LOG_TOOL_CONTENT=1",
      ),
    ],
  },
  {
    id: "codex",
    label: "Codex",
    protocol: "OpenTelemetry",
    checked: "a capture",
    live: WHEN_ENDED,
    advice: "Keep only the last table to send no prompts, replies or tool content.",
    snippets: (url, key) => [codexSettings(url, key)],
  },
  {
    id: "mastra",
    label: "Mastra",
    protocol: "OpenTelemetry",
    checked: "a capture",
    live: WHEN_ENDED,
    advice: "Install @mastra/observability, @mastra/otel-exporter and @opentelemetry/exporter-trace-otlp-http.",
    snippets: (url, key) => [mastraSettings(url, key)],
  },
  {
    id: "google-adk",
    label: "Google ADK",
    protocol: "OpenTelemetry",
    checked: "made-up spans, after a real run (JavaScript)",
    live: WHEN_ENDED,
    advice: "Under adk web or adk api_server, the variables are enough.",
    snippets: (url, key) => [otlpVariables(url, key), { title: BEFORE_AGENTS, code: GOOGLE_ADK }],
  },
  {
    id: "strands",
    label: "Strands Agents",
    protocol: "OpenTelemetry",
    checked: "made-up spans, after a real run; a capture (Bedrock)",
    live: WHEN_ENDED,
    advice: "Install strands-agents[otel]. Bedrock's messages and cached tokens are read as they come.",
    snippets: (url, key) => [otlpVariables(url, key), { title: BEFORE_AGENTS, code: STRANDS }],
  },
  {
    id: "llamaindex",
    label: "LlamaIndex",
    protocol: "OpenTelemetry",
    checked: "a capture (Python)",
    live: WHEN_ENDED,
    advice: "Through OpenInference's instrumentation. OpenLLMetry's is read too.",
    snippets: (url, key) => [otlpVariables(url, key), { title: BEFORE_AGENTS, code: LLAMAINDEX }],
  },
  {
    id: "dotnet",
    label: "Semantic Kernel, .NET",
    protocol: "OpenTelemetry",
    checked: "made-up spans (.NET), a capture (Python)",
    live: WHEN_ENDED,
    advice: "With Microsoft.Extensions.AI, also add UseOpenTelemetry() to the chat client's builder.",
    snippets: (url, key) => [
      withSettings(otlpVariables(url, key), HTTP_PROTOCOL),
      { title: "At the start of the program", code: DOTNET },
    ],
  },
  {
    id: "spring-ai",
    label: "Spring AI",
    protocol: "OpenTelemetry",
    checked: "made-up spans only",
    live: WHEN_ENDED,
    advice: "Add the actuator, micrometer-tracing-bridge-otel and opentelemetry-exporter-otlp to the build.",
    snippets: (url, key) => [springSettings(url, key)],
  },
  {
    id: "langfuse",
    label: "Langfuse SDKs",
    protocol: "OpenTelemetry",
    checked: "the real client (JavaScript)",
    live: WHEN_ENDED,
    advice: "Only the address and the keys change. Traces and scores are taken; prompts and datasets are not.",
    snippets: (url, key) => [langfuseVariables(url, key)],
  },
  {
    id: "langsmith-otel",
    label: "LangSmith, OTel mode",
    protocol: "OpenTelemetry",
    checked: "made-up spans, after a real run",
    live: WHEN_ENDED,
    advice: "For a program that already has this mode on. Without it, steps appear as soon as they start.",
    snippets: (url, key) => [
      withSettings(langSmithVariables(url, key), "LANGSMITH_OTEL_ENABLED=true", "LANGSMITH_OTEL_ONLY=true"),
    ],
  },
  {
    id: "opentelemetry",
    label: "Other instrumentation",
    protocol: "OpenTelemetry",
    checked: "captures; made-up spans, after a real run (OpenLLMetry, OpenLIT, LiteLLM, Sentry, Effect)",
    live: WHEN_ENDED,
    advice:
      "For a program that already exports OTLP over HTTP: the official OpenAI instrumentation, OpenInference, OpenLLMetry, OpenLIT, MLflow, LiteLLM or Sentry.",
    snippets: (url, key) => [otlpVariables(url, key)],
  },
  {
    id: "proviras",
    label: "Proviras SDK",
    protocol: "Proviras",
    checked: "captures only",
    live: "The run appears when it begins. The SDK sends every step only after the graph has finished.",
    advice: "Keep PROVIRAS_PARENT_ID and PROVIRAS_PLATFORM as they are: the SDK needs both to be set.",
    snippets: (url, key) => [
      { title: "Python, before the first trace()", code: `ProvirasSdk.BASE_URL = "${url}/k/${key}/api"` },
      { title: "TypeScript", code: `Object.assign(ProvirasSdk, { BASE_URL: "${url}/k/${key}/api" });` },
    ],
  },
  {
    id: "tracer",
    label: "Node tracer",
    protocol: "Runglass",
    checked: "the real client",
    live: "Steps appear when they start, and answers as they are typed.",
    advice: "For LangGraph.js, LangChain.js or plain Node.",
    snippets: (url, key) => [
      runglassVariables(url, key),
      { title: "Install it from a clone of Runglass in which npm ci has run", code: TRACER_INSTALL },
      { title: "Around each run", code: TRACER },
    ],
  },
  {
    id: "provrun",
    label: "provrun",
    protocol: "Runglass",
    checked: "captures only",
    live: "Each step appears once provrun has written it, which is when it ends.",
    advice: "Run this on the agent's machine, with Runglass installed there too. It sends the evidence byte for byte.",
    snippets: (url, key) => [
      runglassVariables(url, key),
      { title: "Beside provrun", code: 'runglass push "${PROVRUN_RUNS:-$HOME/.local/share/provrun/runs}" --follow' },
    ],
  },
];
