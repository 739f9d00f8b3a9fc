// An ordinary agent of OpenAI's Agents SDK.
import { Agent, run, setOpenAIAPI, tool } from "@openai/agents";
import { z } from "zod";

setOpenAIAPI("chat_completions");

const getWeather = tool({
  name: "get_weather",
  description: "Today's weather in a city.",
  parameters: z.object({ city: z.string() }),
  execute: ({ city }) => `19 C and light rain in ${city}`,
});
const agent = new Agent({ name: "Weather Agent", model: "gpt-4o-mini", tools: [getWeather] });
await run(agent, "What is the weather in Lisbon?");
