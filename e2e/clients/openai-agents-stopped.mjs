// Agents of OpenAI's SDK that do not come to a reply. The user's words tell the scripted model what to do.
import { Agent, run, setOpenAIAPI, tool } from "@openai/agents";
import { z } from "zod";

setOpenAIAPI("chat_completions");

const weather = {
  name: "get_weather",
  description: "Today's weather in a city.",
  parameters: z.object({ city: z.string() }),
};
const getWeather = tool({ ...weather, execute: () => Promise.reject(new Error("The station is down")) });
const agent = new Agent({ name: "Weather Agent", model: "gpt-4o-mini", tools: [getWeather] });
const censor = { name: "censor", execute: async () => ({ tripwireTriggered: true }) };

await run(agent, "handled");
await run(agent, "refused").catch(() => {});
await run(agent.clone({ outputGuardrails: [censor] }), "blocked").catch(() => {});
await run(agent, "endless", { maxTurns: 1 }).catch(() => {});

const withTool = (options) => agent.clone({ tools: [tool({ ...weather, execute: () => "Rain", ...options })] });
await run(withTool({ needsApproval: true }), "asking");
await run(withTool().clone({ toolUseBehavior: "stop_on_first_tool" }), "direct");
await run(withTool({ execute: () => Promise.reject(new RangeError("Too far")), errorFunction: null }), "fatal").catch(
  () => {},
);

for await (const event of await run(agent, "stopped", { stream: true })) {
  if (event.data?.type === "output_text_delta") break;
}

// It can take under a millisecond, so a run after it might be listed before it.
await run(agent.clone({ inputGuardrails: [{ ...censor, runInParallel: false }] }), "screened").catch(() => {});
