// An ordinary LangGraph.js agent, which knows nothing of Runglass. With "pause" it stops for approval and resumes.
import { tool } from "@langchain/core/tools";
import { Command, interrupt, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";

const mode = process.argv[2];
const weather = tool(({ city }) => `19 C and light rain in ${city}`, {
  name: "get_weather",
  description: "The weather in a city.",
  schema: z.object({ city: z.string() }),
});
const model = new ChatOpenAI({
  model: "gpt-4o-mini",
  maxRetries: 0,
  configuration: { baseURL: process.env.OPENAI_BASE_URL },
}).bindTools([weather]);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("approve", () => (mode === "pause" && interrupt("May I look it up?"), {}))
  .addNode("agent", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("tools", new ToolNode([weather]))
  .addEdge("__start__", "approve")
  .addEdge("approve", "agent")
  .addConditionalEdges("agent", toolsCondition)
  .addEdge("tools", "agent")
  .compile({ checkpointer: new MemorySaver(), name: "forecaster" });

const config = { configurable: { thread_id: crypto.randomUUID() }, metadata: { user_id: "user-7" }, tags: ["beta"] };
await graph.invoke({ messages: [{ role: "user", content: "What is the weather in Lisbon?" }] }, config);
if (mode === "pause") {
  await process.stdin.toArray();
  await graph.invoke(new Command({ resume: true }), config);
}
