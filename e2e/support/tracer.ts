import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tool } from "@langchain/core/tools";
import { END, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { z } from "zod";
import type { ReplayItem } from "@/lib/feed/items";
import { Outline } from "@/lib/outline/tree/outline";
import { labelOf, type Step } from "@/lib/outline/tree/step";
import { runPath, type Client } from "./client";
import { ROOT, type Env } from "./command";

export const QUESTION = { messages: [{ role: "user", content: "What is the weather in Lisbon?" }] };
export const MODEL_KEY = "sk-made-up-model-key";

export function chatModel(baseURL: string) {
  return new ChatOpenAI({ model: "gpt-4o-mini", apiKey: MODEL_KEY, maxRetries: 0, configuration: { baseURL } });
}

/** A model and a tool in a loop, not compiled yet. */
export function forecaster(modelUrl: string, weather = (city: string): unknown => `19 C in ${city}`) {
  const schema = z.object({ city: z.string() });
  const tools = [tool(({ city }) => weather(city), { name: "get_weather", description: "The weather.", schema })];
  const model = chatModel(modelUrl).bindTools(tools);
  return new StateGraph(MessagesAnnotation)
    .addNode("agent", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "agent")
    .addConditionalEdges("agent", toolsCondition, ["tools", END])
    .addEdge("tools", "agent");
}

function shapeOf(steps: Step[], parentId: string | null): string[] {
  const children = steps.filter((step) => step.tallied?.parentId === parentId);
  return children.flatMap((step) => {
    const below = shapeOf(steps, step.id);
    if (step.kind === "plumbing") return below;
    const mark = step.end === null ? "…" : step.failed ? "!" : step.waiting ? "?" : "";
    return [`${labelOf(step)}${mark}${below.length === 0 ? "" : `(${below.join(" ")})`}`];
  });
}

/**
 * An ended run, through the replay, which the server gives only for a run that verifies. `shape` is the tree without
 * plumbing, in which ! marks a failed step, ? a waiting one and … one with no end.
 */
export async function readRun(viewer: Client, id: string) {
  await viewer.text(`${runPath(id)}/replay`);
  const feed = await viewer.text(`${runPath(id)}/feed?level=bodies`);
  const items = feed.split("\n").flatMap((line) => (line.trim() === "" ? [] : [JSON.parse(line)]));
  const outline = new Outline();
  for (const item of items) outline.add(item as ReplayItem);
  const steps = [...outline.steps.values()];
  return {
    run: await viewer.run(id),
    feed,
    steps,
    shape: shapeOf(steps, null).join(" "),
    texts: steps.flatMap(({ text }) => text || []),
    pieces: items.filter(({ type }) => type === "text").map(({ text }) => text),
    events: (type: string) => items.filter(({ event }) => event === type),
  };
}

/** A server on loopback that stands where the site should be. */
export async function standIn(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** A Node program of its own, which gets no settings but those given. */
export function startNode(args: string[], env: Env, cwd = ROOT) {
  const child = spawn(process.execPath, args, { cwd, env: { PATH: process.env.PATH, ...env } as NodeJS.ProcessEnv });
  const program = { child, stdout: "", stderr: "", exited: once(child, "close").then(([code]) => code) };
  child.stdout.setEncoding("utf8").on("data", (text) => (program.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (program.stderr += text));
  return program;
}
