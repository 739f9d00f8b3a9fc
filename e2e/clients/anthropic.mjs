// An ordinary agent on the tool runner of Anthropic's SDK.
import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";

const getWeather = betaZodTool({
  name: "get_weather",
  description: "Today's weather in a city.",
  inputSchema: z.object({ city: z.string() }),
  run: ({ city }) => `19 C and light rain in ${city}`,
});
await new Anthropic().beta.messages.toolRunner({
  model: "claude-haiku-4-5",
  max_tokens: 500,
  messages: [{ role: "user", content: "What is the weather in Lisbon?" }],
  tools: [getWeather],
});
