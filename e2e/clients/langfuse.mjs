// An agent that was written for Langfuse, and knows nothing of Runglass.
import { observeOpenAI } from "@langfuse/openai";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { propagateAttributes, startActiveObservation } from "@langfuse/tracing";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import OpenAI from "openai";

const provider = new NodeTracerProvider({ spanProcessors: [new LangfuseSpanProcessor()] });
provider.register();

const client = observeOpenAI(new OpenAI());
const tools = [{ type: "function", function: { name: "get_weather" } }];
const messages = [{ role: "user", content: "What is the weather in Lisbon?" }];

async function ask() {
  const { choices } = await client.chat.completions.create({ model: "gpt-4o-mini", messages, tools });
  messages.push(choices[0].message);
  return choices[0].message;
}

async function forecast(agent) {
  agent.update({ input: messages[0].content });
  const [call] = (await ask()).tool_calls;
  const weather = (tool) => {
    const input = JSON.parse(call.function.arguments);
    const output = `19 C and light rain in ${input.city}`;
    tool.update({ input, output });
    return output;
  };
  const content = startActiveObservation(call.function.name, weather, { asType: "tool" });
  messages.push({ role: "tool", tool_call_id: call.id, content });
  agent.update({ output: (await ask()).content });
}

await propagateAttributes({ userId: "user-7", sessionId: "trip-1", tags: ["beta"] }, () =>
  startActiveObservation("forecaster", forecast, { asType: "agent" }),
);
await provider.shutdown();
