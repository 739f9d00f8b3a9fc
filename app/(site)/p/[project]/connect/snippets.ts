// The text that a user copies. The pages under docs/connect show the same.

export interface Snippet {
  /** A file's name, or where else the text goes. */
  title: string;
  code: string;
}

const ENVIRONMENT = "Environment";

export function langSmithVariables(url: string, key: string): Snippet {
  const code = `export LANGSMITH_TRACING=true
export LANGSMITH_ENDPOINT=${url}/langsmith
export LANGSMITH_API_KEY=${key}`;
  return { title: ENVIRONMENT, code };
}

export function otlpVariables(url: string, key: string): Snippet {
  const code = `export OTEL_EXPORTER_OTLP_ENDPOINT=${url}
export OTEL_EXPORTER_OTLP_HEADERS=authorization=Bearer%20${key}`;
  return { title: ENVIRONMENT, code };
}

export function langfuseVariables(url: string, key: string): Snippet {
  const code = `export LANGFUSE_BASE_URL=${url}
export LANGFUSE_PUBLIC_KEY=runglass
export LANGFUSE_SECRET_KEY=${key}
export LANGFUSE_MEDIA_UPLOAD_ENABLED=false`;
  return { title: ENVIRONMENT, code };
}

export function withSettings({ title, code }: Snippet, ...settings: string[]): Snippet {
  return { title, code: [code, ...settings.map((setting) => `export ${setting}`)].join("\n") };
}

export function codexSettings(url: string, key: string): Snippet {
  const code = `[otel]
log_user_prompt = true
log_agent_responses = true

[otel.exporter.otlp-http]
endpoint = "${url}/v1/logs"
protocol = "binary"
headers = { authorization = "Bearer ${key}" }

[otel.trace_exporter.otlp-http]
endpoint = "${url}/v1/traces"
protocol = "binary"
headers = { authorization = "Bearer ${key}" }`;
  return { title: "~/.codex/config.toml", code };
}

export function springSettings(url: string, key: string): Snippet {
  const code = `management.otlp.tracing.endpoint=${url}/v1/traces
management.otlp.tracing.headers.authorization=Bearer ${key}
management.tracing.sampling.probability=1.0
spring.ai.tools.observations.include-content=true`;
  return { title: "application.properties, in Spring Boot 3", code };
}

export function mastraSettings(url: string, key: string): Snippet {
  const code = `import { Observability } from "@mastra/observability";
import { OtelExporter } from "@mastra/otel-exporter";

const exporter = new OtelExporter({
  provider: {
    custom: {
      endpoint: "${url}/v1/traces",
      protocol: "http/json",
      headers: { authorization: "Bearer ${key}" },
    },
  },
});
const observability = new Observability({
  configs: { runglass: { serviceName: "my-agent", exporters: [exporter] } },
});`;
  return { title: "Then pass observability to new Mastra()", code };
}

export function runglassVariables(url: string, key: string): Snippet {
  return { title: ENVIRONMENT, code: `export RUNGLASS_URL=${url}\nexport RUNGLASS_KEY=${key}` };
}

export const TRACER_INSTALL = `npm pack ./runglass/sdk
npm install ./runglass-sdk-*.tgz`;

export const OPENAI_PYTHON = `from langsmith.wrappers import wrap_openai
from openai import OpenAI

client = wrap_openai(OpenAI())`;

export const OPENAI_JS = `import { wrapOpenAI } from "langsmith/wrappers";
import OpenAI from "openai";

const client = wrapOpenAI(new OpenAI());`;

export const TRACER = `import { Runglass } from "runglass-sdk";

const runglass = new Runglass();
await graph.invoke(input, { callbacks: [runglass.trace("Answer the question")] });
await runglass.flush();`;

export const PYTHON_TRACER = `from runglass import Runglass

runglass = Runglass()
graph.invoke(state, {"callbacks": [runglass.trace("Answer the question", stream=True)]})`;

export const NODE_TRACING = `import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(), { scheduledDelayMillis: 500 })],
});
provider.register();
process.once("beforeExit", () => provider.shutdown());`;

export const NODE_TRACING_FILE = "tracing.mjs, loaded with node --import ./tracing.mjs";

export const PYDANTIC_AI = `from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()`;

export const OPENAI_AGENTS_JS = `import { OpenAIAgentsInstrumentation } from "@arizeai/openinference-instrumentation-openai-agents";
import * as agents from "@openai/agents";

new OpenAIAgentsInstrumentation().manuallyInstrument(agents);`;

export const STRANDS = `from strands.telemetry import StrandsTelemetry

StrandsTelemetry().setup_otlp_exporter()`;

export const GOOGLE_ADK = `from google.adk.telemetry.setup import maybe_set_otel_providers

maybe_set_otel_providers()`;

export const LLAMAINDEX = `from openinference.instrumentation.llama_index import LlamaIndexInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
LlamaIndexInstrumentor().instrument(tracer_provider=provider)`;

export const DOTNET = `AppContext.SetSwitch("Microsoft.SemanticKernel.Experimental.GenAI.EnableOTelDiagnosticsSensitive", true);

using var tracing = Sdk.CreateTracerProviderBuilder()
    .AddSource("Microsoft.SemanticKernel*", "Experimental.Microsoft.Extensions.AI")
    .AddOtlpExporter()
    .Build();`;
