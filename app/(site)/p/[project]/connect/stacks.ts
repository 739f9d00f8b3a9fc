export interface Snippet {
  /** A file's name, or where else the text goes. */
  title: string;
  code: string;
}

export interface Stack {
  /** For an outside client, also the name of its page under docs/connect. */
  id: string;
  label: string;
  protocol: string;
  /** What a viewer sees while the agent is still running. */
  live: string;
  advice?: string;
  snippets(url: string, key: string): Snippet[];
}

export const KEY_PLACEHOLDER = "YOUR_INGEST_KEY";

const ENVIRONMENT = "Environment";
const WHEN_STARTED = "Steps appear when they start, and each answer when its call ends.";
const WHEN_ENDED = "Each step appears once it has ended and the exporter has sent its batch.";

function langSmithVariables(url: string, key: string): Snippet {
  const code = `export LANGSMITH_TRACING=true
export LANGSMITH_ENDPOINT=${url}/langsmith
export LANGSMITH_API_KEY=${key}`;
  return { title: ENVIRONMENT, code };
}

function otlpVariables(url: string, key: string): Snippet {
  const code = `export OTEL_EXPORTER_OTLP_ENDPOINT=${url}
export OTEL_EXPORTER_OTLP_HEADERS=authorization=Bearer%20${key}`;
  return { title: ENVIRONMENT, code };
}

function runglassVariables(url: string, key: string): Snippet {
  return { title: ENVIRONMENT, code: `export RUNGLASS_URL=${url}\nexport RUNGLASS_KEY=${key}` };
}

const TRACER_INSTALL = `npm pack ./runglass/sdk
npm install ./runglass-sdk-*.tgz`;

const OPENAI_PYTHON = `from langsmith.wrappers import wrap_openai
from openai import OpenAI

client = wrap_openai(OpenAI())`;

const OPENAI_JS = `import { wrapOpenAI } from "langsmith/wrappers";
import OpenAI from "openai";

const client = wrapOpenAI(new OpenAI());`;

const TRACER = `import { Runglass } from "runglass-sdk";

const runglass = new Runglass();
await graph.invoke(input, { callbacks: [runglass.trace("Answer the question")] });
await runglass.flush();`;

const NODE_TRACING = `import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";

const provider = new NodeTracerProvider({
  spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter(), { scheduledDelayMillis: 500 })],
});
provider.register();
process.once("beforeExit", () => provider.shutdown());`;

const NODE_TRACING_FILE = "tracing.mjs, loaded with node --import ./tracing.mjs";

const PYDANTIC_AI = `from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()`;

export const STACKS: readonly [Stack, ...Stack[]] = [
  {
    id: "langgraph-python",
    label: "LangGraph, Python",
    protocol: "LangSmith",
    live: WHEN_STARTED,
    advice: "The recommended route for LangGraph and LangChain in Python. Your code does not change.",
    snippets: (url, key) => [langSmithVariables(url, key)],
  },
  {
    id: "langgraph-js",
    label: "LangGraph.js",
    protocol: "LangSmith",
    live: WHEN_STARTED,
    advice: "Works for LangChain.js too, with no change to your code. To watch answers being typed, use the tracer.",
    snippets: (url, key) => [langSmithVariables(url, key)],
  },
  {
    id: "ai-sdk",
    label: "Vercel AI SDK",
    protocol: "OpenTelemetry",
    live: WHEN_ENDED,
    advice: "For versions 5 and 6. With version 7, register @ai-sdk/otel in place of the option on each call.",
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
    live: WHEN_ENDED,
    snippets: (url, key) => [otlpVariables(url, key), { title: "Before the first agent runs", code: PYDANTIC_AI }],
  },
  {
    id: "openai",
    label: "OpenAI SDK",
    protocol: "LangSmith",
    live: WHEN_STARTED,
    advice: "Install the langsmith package, and wrap your client. Calls inside a traceable function make one run.",
    snippets: (url, key) => [
      langSmithVariables(url, key),
      { title: "Python", code: OPENAI_PYTHON },
      { title: "JavaScript", code: OPENAI_JS },
    ],
  },
  {
    id: "opentelemetry",
    label: "Other instrumentation",
    protocol: "OpenTelemetry",
    live: WHEN_ENDED,
    advice:
      "For a program that already exports OTLP over HTTP: the official OpenAI instrumentation, OpenInference, OpenLLMetry or MLflow.",
    snippets: (url, key) => [otlpVariables(url, key)],
  },
  {
    id: "proviras",
    label: "Proviras SDK",
    protocol: "Proviras",
    live: "The run appears when it begins. The SDK sends every step only after the graph has finished.",
    advice: "Keep PROVIRAS_PARENT_ID and PROVIRAS_PLATFORM as they are: the SDK needs both to be set.",
    snippets: (url, key) => [
      { title: "Python, before the first trace()", code: `ProvirasSdk.BASE_URL = "${url}/k/${key}/api"` },
      { title: "TypeScript", code: `Object.assign(ProvirasSdk, { BASE_URL: "${url}/k/${key}/api" });` },
    ],
  },
  {
    id: "tracer",
    label: "Runglass tracer",
    protocol: "Runglass",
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
    live: "Each step appears once provrun has written it, which is when it ends.",
    advice: "Run this on the agent's machine, with Runglass installed there too. It sends the evidence byte for byte.",
    snippets: (url, key) => [
      runglassVariables(url, key),
      { title: "Beside provrun", code: 'runglass push "${PROVRUN_RUNS:-$HOME/.local/share/provrun/runs}" --follow' },
    ],
  },
];
