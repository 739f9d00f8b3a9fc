// A support agent: it reads the help pages and looks up the order side by side, then answers with the help of tools.
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { Annotation, END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import type { Trace } from "runglass-sdk";
import { checkStock, findOrder, HelpPages, trackParcel } from "./shop";

const State = Annotation.Root({ ...MessagesAnnotation.spec, help: Annotation<string>, order: Annotation<string> });
const TOOLS = [trackParcel, checkStock];

export async function askSupport(model: BaseChatModel, question: string, trace: Trace): Promise<string> {
  const graph = new StateGraph(State)
    .addNode("read_help", async () => {
      const pages = await new HelpPages().invoke(question);
      return { help: pages.map(({ pageContent }) => pageContent).join("\n") };
    })
    .addNode("look_up_order", async () => {
      const order = /\bA-\d+/.exec(question)?.[0];
      return { order: order === undefined ? "none given" : JSON.stringify(await findOrder.invoke({ order })) };
    })
    .addNode("answer", async ({ messages, help, order }) => {
      const content = `You answer the customers of a bicycle shop, briefly.\n\nHelp pages:\n${help}\n\nOrder: ${order}`;
      const reply = await (model.bindTools?.(TOOLS) ?? model).invoke([{ role: "system", content }, ...messages]);
      return { messages: [reply] };
    })
    .addNode("tools", new ToolNode(TOOLS))
    .addEdge(START, "read_help")
    .addEdge(START, "look_up_order")
    .addEdge(["read_help", "look_up_order"], "answer")
    .addConditionalEdges("answer", toolsCondition, ["tools", END])
    .addEdge("tools", "answer")
    .compile({ name: "shop-support" });

  const { messages } = await graph.invoke({ messages: [{ role: "user", content: question }] }, { callbacks: [trace] });
  return messages.at(-1)?.text ?? "";
}
