// A real LangGraph agent, whose questions say what is to go wrong.
import { Document } from "@langchain/core/documents";
import { BaseRetriever } from "@langchain/core/retrievers";
import { tool } from "@langchain/core/tools";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { z } from "zod";
import { Runglass } from "@/sdk/src";
import { startScriptedModel, type Script } from "./scripted-model";
import { chatModel } from "./tracer";

const QUESTIONS = [
  "good",
  "good again",
  "paged",
  "handled",
  "cut",
  "nothing found",
  "blank",
  "loop",
  "timeout 1",
  "timeout 22",
  "timeout 333",
  "refused",
  "refused",
  "crash",
];

class Help extends BaseRetriever {
  lc_namespace = ["test"];

  async _getRelevantDocuments(query: string) {
    return query === "nothing found" ? [] : [new Document({ pageContent: "Orders ship in two days." })];
  }
}

const script: Script = ({ messages }) => {
  const question = String(messages[0]?.content);
  const results = messages.filter(({ role }) => role === "tool").length;
  const usage = { input: 100, output: 10 };
  if (question === "refused") return { failure: { status: 403, message: "No access to this model" } };
  const args = { order: question, page: question === "paged" ? results : 0 };
  if (results < (question === "loop" || question === "paged" ? 5 : 1))
    return { toolCalls: [{ name: "find_order", args }], usage };
  return {
    text: question === "blank" ? " " : "It has shipped.",
    finishReason: question === "cut" ? "length" : undefined,
    usage,
  };
};

function findOrder({ order }: { order: string }) {
  if (!/^(timeout|handled)/.test(order)) return "shipped";
  throw Object.assign(new Error(`No answer for "${order}" after ${order.length * 100} ms`), { name: "TimeoutError" });
}

/** Each run has its question as its title. They are in threads of two, for three end users. */
export async function runPlantedFaults(url: string, key: string | undefined) {
  const scripted = await startScriptedModel(script);
  const runglass = new Runglass({ url, key, agent: "support" });
  const tools = [
    tool(findOrder, {
      name: "find_order",
      description: "Finds it.",
      schema: z.object({ order: z.string(), page: z.number() }),
    }),
  ];
  const model = chatModel(scripted.url).bindTools(tools);
  for (const [at, question] of QUESTIONS.entries()) {
    const graph = new StateGraph(MessagesAnnotation)
      .addNode("retrieve", async () => {
        if (question === "crash") throw new TypeError("Cannot read properties of undefined");
        await new Help().invoke(question);
        return {};
      })
      .addNode("agent", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
      .addNode("tools", new ToolNode(tools, { handleToolErrors: question === "handled" }))
      .addEdge(START, "retrieve")
      .addEdge("retrieve", "agent")
      .addConditionalEdges("agent", toolsCondition, ["tools", END])
      .addEdge("tools", "agent");
    const thread = Math.floor(at / 2);
    const trace = runglass.trace(question, {
      thread: `chat ${thread}`,
      user: `user ${thread % 3}`,
      release: at < 9 ? "1.0" : "1.1",
    });
    await graph
      .compile()
      .invoke({ messages: [{ role: "user", content: question }] }, { callbacks: [trace] })
      .catch(() => {});
  }
  await scripted.stop();
  if (!(await runglass.flush(50_000))) throw new Error("The planted runs were not delivered.");
}
