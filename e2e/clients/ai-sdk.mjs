// An ordinary AI SDK agent.
import { createOpenAI } from "@ai-sdk/openai";
import { stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const result = streamText({
  model: createOpenAI({ baseURL: process.env.OPENAI_BASE_URL }).chat("gpt-4o-mini"),
  prompt: "What is the weather in Lisbon?",
  tools: {
    get_weather: tool({
      inputSchema: z.object({ city: z.string() }),
      execute: ({ city }) => `19 C and light rain in ${city}`,
    }),
  },
  stopWhen: stepCountIs(3),
  headers: { authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
  experimental_telemetry: { isEnabled: true, functionId: "my-agent" },
});
await result.consumeStream();
